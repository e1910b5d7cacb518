package dev.tarn.benchmarks.parquet;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.parquet.column.ColumnReader;
import dev.tarn.parquet.column.FlatReader;
import dev.tarn.parquet.column.ReadContext;
import dev.tarn.parquet.column.Workspace;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.InputFile;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.runtime.scan.Selection;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The time for each row of one uncompressed column chunk, from the file system's cache to batches.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class DecoderBenchmark {
  private static final int ROWS = 30 * Batch.MAX_ROWS;

  /** A column, as the expression and the format version with which DuckDB writes it. */
  public enum Data {
    PLAIN_BIGINT("(hash(i) >> 1)::BIGINT", "V1"),
    PLAIN_INTEGER("(hash(i) >> 33)::INTEGER", "V1"),
    PLAIN_TEXT("md5(i::VARCHAR)[1:(5 + hash(i) % 25)::INTEGER]", "V1"),
    DICTIONARY_NUMBERS("(hash(i) % 2500)::INTEGER", "V1"),
    DICTIONARY_TEXT("'kind ' || (hash(i) % 7)", "V1"),
    DICTIONARY_WITH_NULLS("CASE WHEN hash(-i) % 25 > 0 THEN (hash(i) % 100)::INTEGER END", "V1"),
    DELTA_BIGINT("i * 1000 + (hash(i) % 1000)::BIGINT", "V2");

    private final String expression;
    private final String version;

    Data(String expression, String version) {
      this.expression = expression;
      this.version = version;
    }
  }

  @Param public Data data;

  /** The share of the rows that filters have left. */
  @Param({"100", "2"})
  public int percent;

  private Path path;
  private MemoryPool pool;
  private Allocator memory;
  private InputFile file;
  private RowGroup group;
  private ColumnReader reader;
  private Selection selection;

  @Setup
  public void write() throws IOException, SQLException {
    path = Files.createTempFile("tarn", ".parquet");
    try (Connection duckDb = DuckDb.connect()) {
      Sql.execute(
          duckDb,
          "COPY (SELECT %s FROM range(%d) t(i)) TO %s (COMPRESSION uncompressed, PARQUET_VERSION %s)"
              .formatted(data.expression, ROWS, Sql.literal(path), data.version));
    }
    Storage storage = new Storage();
    Entry entry = storage.file(path.toString());
    pool = new MemoryPool(1 << 30, false);
    memory = pool.newAllocator("The benchmark");
    file = new InputFile(storage, entry);
    Footer footer = new ParquetReader(storage).footer(entry, pool);
    group = footer.rowGroups().getFirst();
    reader =
        new FlatReader(
            (Node.Leaf) footer.fields().getFirst(),
            new ReadContext(file, memory, new Workspace(memory, false)));
    Random random = new Random(1);
    int[] rows =
        IntStream.range(0, Batch.MAX_ROWS).filter(_ -> random.nextInt(100) < percent).toArray();
    selection = new Selection(rows, rows.length, Batch.MAX_ROWS);
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public void decode(Blackhole columns) {
    reader.open(group);
    for (int row = 0; row < ROWS; row += Batch.MAX_ROWS) {
      columns.consume(reader.read(row, selection, false));
    }
  }

  @TearDown
  public void close() throws IOException {
    file.close();
    memory.close();
    pool.close();
    Files.delete(path);
  }
}
