package dev.tarn.benchmarks.suite;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.api.type.Field;
import dev.tarn.fixtures.DeltaWriter;
import dev.tarn.fixtures.IcebergWriter;
import dev.tarn.fixtures.TableWriter;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Iceberg and Delta tables over Parquet files that exist, written once under the data folder. */
final class LakeTables {
  private static final int DELETE_EVERY = 100;

  private LakeTables() {}

  /**
   * Registers a table of one file.
   *
   * @param withDeletes whether 1% of its rows are deleted and added again in a second file, as an
   *     update would, which keeps the answers
   */
  static void register(
      Connection engine, String name, Path file, String format, boolean withDeletes)
      throws SQLException {
    try {
      String identity = identity(file);
      Path table =
          write(
              "%s-%s-%s%s".formatted(name, identity, format, withDeletes ? "-deletes" : ""),
              folder -> {
                TableWriter writer = adopt(format, folder.resolve("table"), List.of(file));
                if (withDeletes) {
                  updateSomeRows(writer, file, folder.resolve("updated.parquet"));
                }
              });
      Sql.execute(engine, "CREATE TABLE %s LOCATION %s".formatted(name, Sql.literal(table)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tells a file from others of its name, and from its earlier contents. */
  static String identity(Path file) throws IOException {
    return Integer.toHexString(
        Objects.hash(file.toAbsolutePath().toString(), Files.getLastModifiedTime(file).toMillis()));
  }

  /** Fills a folder, with the table in its subfolder {@code table}. */
  interface Filler {
    void fill(Path folder) throws IOException, SQLException;
  }

  /** The table of a name, which is written unless an earlier run has finished it. */
  static Path write(String name, Filler filler) throws IOException, SQLException {
    Path folder =
        Path.of(
                System.getProperty("tarn.data", "target/data"),
                "tables",
                name.toLowerCase(Locale.ROOT))
            .toAbsolutePath();
    if (!Files.exists(folder.resolve("done"))) {
      try (Stream<Path> partial = Files.walk(Files.createDirectories(folder))) {
        for (Path path : partial.skip(1).toList().reversed()) {
          Files.delete(path);
        }
      }
      filler.fill(folder);
      Files.createFile(folder.resolve("done"));
    }
    return folder.resolve("table");
  }

  private static TableWriter adopt(String format, Path table, List<Path> files) throws IOException {
    List<Field> fields;
    try (Engine engine = Engine.open();
        Result none =
            engine
                .newSession()
                .execute(
                    "SELECT * FROM read_parquet(%s, hive_partitioning => false) LIMIT 0"
                        .formatted(Sql.literal(files.getFirst())))) {
      fields = none.columns();
    }
    TableWriter writer =
        format.equals("delta")
            ? new DeltaWriter(table, fields, List.of())
            : new IcebergWriter(table, IcebergWriter.schema(fields), UnaryOperator.identity(), 3);
    writer.adopt(files);
    return writer;
  }

  private static void updateSomeRows(TableWriter writer, Path file, Path updated)
      throws IOException, SQLException {
    try (Connection duck = DuckDb.connect();
        Statement statement = duck.createStatement()) {
      long rows =
          statement.executeUpdate(
              "COPY (SELECT * EXCLUDE (file_row_number) FROM read_parquet(%s, file_row_number = true) WHERE file_row_number %% %d = 0) TO %s"
                  .formatted(Sql.literal(file), DELETE_EVERY, Sql.literal(updated)));
      writer.delete(0, LongStream.range(0, rows).map(row -> row * DELETE_EVERY).toArray());
    }
    writer.adopt(List.of(updated));
  }
}
