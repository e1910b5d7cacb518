package dev.tarn.parquet;

import dev.tarn.api.table.Domain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** A generated file of random columns, encodings and page sizes, and the rows that it has. */
record RandomFile(List<RandomColumn> columns, List<List<Object>> rows) {
  /** Values are made from numbers within this distance of 0. */
  static final int SPREAD = 3000;

  static RandomFile write(Path file, Random random, int rowCount, boolean checksums) {
    List<RandomColumn> columns = new ArrayList<>();
    List<List<Object>> values = new ArrayList<>();
    StringBuilder schema = new StringBuilder();
    for (int i = 0; i < 4; i++) {
      RandomColumn column = RandomColumn.ALL.get(random.nextInt(RandomColumn.ALL.size()));
      double nulls = pick(random, -1.0, 0.0, 0.03, 0.5, 0.99);
      columns.add(column);
      values.add(values(column, random, rowCount, nulls));
      schema.append(column.declare(nulls >= 0, "c" + i)).append(' ');
    }
    List<List<Object>> rows =
        IntStream.range(0, rowCount)
            .mapToObj(row -> values.stream().map(column -> column.get(row)).toList())
            .toList();
    Fixtures.write(
        file,
        schema.toString(),
        writer -> configure(writer.withPageWriteChecksumEnabled(checksums), random, rowCount),
        rowCount,
        (group, row) ->
            IntStream.range(0, columns.size())
                .forEach(i -> columns.get(i).write(group, i, rows.get(row).get(i))));
    return new RandomFile(columns, rows);
  }

  private static List<Object> values(RandomColumn column, Random random, int rows, double nulls) {
    int spread = pick(random, 1, 4, 30, 300, SPREAD);
    boolean sorted = random.nextBoolean();
    int run = pick(random, 1, 1, 12, 400);
    List<Object> values = new ArrayList<>();
    while (values.size() < rows) {
      long number =
          sorted
              ? 2L * spread * values.size() / rows - spread
              : random.nextLong(-spread, spread + 1);
      Object value = random.nextDouble() < nulls ? null : column.value().apply(number);
      values.addAll(Collections.nCopies(1 + random.nextInt(run), value));
    }
    return values;
  }

  private static void configure(ExampleParquetWriter.Builder writer, Random random, int rows) {
    writer
        .withWriterVersion(pick(random, WriterVersion.values()))
        .withCompressionCodec(
            pick(random, CompressionCodecName.UNCOMPRESSED, CompressionCodecName.SNAPPY))
        .withDictionaryEncoding(random.nextInt(3) > 0)
        .withDictionaryPageSize(pick(random, 100, 1000, 100_000))
        .withPageRowCountLimit(pick(random, 7, 100, 1000, 20_000))
        .withPageSize(pick(random, 300, 1 << 20))
        .withRowGroupRowCountLimit(1 + rows / pick(random, 1, 2, 5))
        .withBloomFilterEnabled(random.nextBoolean())
        .withMaxBloomFilterBytes(1024)
        .withColumnIndexTruncateLength(pick(random, 3, 64))
        .withStatisticsEnabled(random.nextInt(8) > 0);
    if (random.nextInt(3) == 0) {
      IntStream.range(0, 4).forEach(i -> writer.withByteStreamSplitEncoding("c" + i, true));
    }
  }

  @SafeVarargs
  static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** A set of values of one column, mostly of those that the file has. */
  Domain domain(int column, Random random) {
    List<Domain.Range> ranges = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      Object low = sample(column, random);
      ranges.add(
          random.nextBoolean()
              ? Domain.Range.between(low, low)
              : new Domain.Range(
                  low, random.nextBoolean(), sample(column, random), random.nextBoolean()));
    }
    return random.nextInt(10) == 0 ? Domain.ONLY_NULL : Domain.of(ranges, random.nextInt(4) == 0);
  }

  private Object sample(int column, Random random) {
    return random.nextInt(4) == 0
        ? columns.get(column).value().apply(random.nextLong(-30, 30))
        : rows.get(random.nextInt(rows.size())).get(column);
  }
}
