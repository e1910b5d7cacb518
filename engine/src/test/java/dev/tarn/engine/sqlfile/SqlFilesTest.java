package dev.tarn.engine.sqlfile;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SqlFilesTest {
  private static final Path ROOT = Path.of("src/test/resources/sql");

  @TempDir Path folder;

  /** All files, or with {@code -Dsql=REGEX} those in whose path it is found. */
  static List<String> files() throws IOException {
    try (Stream<Path> files = Files.walk(ROOT)) {
      return files
          .map(file -> ROOT.relativize(file).toString())
          .filter(name -> name.endsWith(".sql"))
          .filter(Pattern.compile(System.getProperty("sql", "")).asPredicate())
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void passes(String file) throws IOException, SQLException {
    List<String> faults = SqlFile.faults(Files.readString(ROOT.resolve(file)), folder);
    assertTrue(faults.isEmpty(), () -> file + "\n" + String.join("\n", faults) + "\n");
  }
}
