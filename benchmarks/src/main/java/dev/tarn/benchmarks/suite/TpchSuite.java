package dev.tarn.benchmarks.suite;

import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import dev.tarn.tpch.FileStyle;
import dev.tarn.tpch.TpchData;
import dev.tarn.tpch.TpchQueries;
import io.airlift.compress.v3.zstd.ZstdNativeCompressor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** TPC-H. */
final class TpchSuite implements Suite {
  @Override
  public List<String> tables() {
    return TpchData.TABLES;
  }

  @Override
  public void generate(double scale, Path folder, Writer writer) throws IOException, SQLException {
    switch (writer) {
      case DUCKDB -> generateWithDuckDb(scale, folder);
      case SPARK ->
          TpchData.generate(
              scale,
              folder,
              new FileStyle(CompressionCodecName.ZSTD, TpchSuite::zstd, Integer.MAX_VALUE, true));
    }
  }

  /** The reference library at its default level, which is what Spark uses. */
  private static byte[] zstd(byte[] page) {
    ZstdNativeCompressor compressor = new ZstdNativeCompressor();
    byte[] compressed = new byte[compressor.maxCompressedLength(page.length)];
    return Arrays.copyOf(
        compressed, compressor.compress(page, 0, page.length, compressed, 0, compressed.length));
  }

  private void generateWithDuckDb(double scale, Path folder) throws IOException, SQLException {
    Path uncompressed = folder.resolve("uncompressed");
    TpchData.generate(scale, uncompressed);
    try (Connection duckDb = DuckDb.connect()) {
      for (String table : tables()) {
        Path source = TpchData.file(uncompressed, table);
        Sql.execute(
            duckDb,
            "COPY (FROM read_parquet(%s)) TO %s"
                .formatted(Sql.literal(source), Sql.literal(Suite.file(folder, table))));
        Files.delete(source);
      }
    }
    Files.delete(uncompressed);
  }

  @Override
  public SequencedMap<String, String> queries(double scale) {
    SequencedMap<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= TpchQueries.COUNT; number++) {
      queries.put("q" + number, TpchQueries.text(number, scale));
    }
    return queries;
  }
}
