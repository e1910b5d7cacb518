package dev.tarn.engine.sqllogictest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.engine.sqllogictest.LogicFile.Finding;
import dev.tarn.engine.sqllogictest.LogicFile.Verdict;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs a sample of SQLite's sqllogictest corpus, and prints the kinds of failure. */
@Tag("slow")
class SqlLogicTest {
  private static final Pattern FILES =
      Pattern.compile(System.getProperty("files", "^/test/(select|random|evidence)"));
  private static final int QUERIES_PER_FILE = Integer.getInteger("queries", 40);

  @Test
  void givesNoWrongAnswerAndRunsNearlyAll() throws Exception {
    URL sample = getClass().getResource("/test/select1.test");
    assumeTrue(sample != null, "The corpus comes with the profile sqllogictest");
    List<Finding> findings = new ArrayList<>();
    try (FileSystem jar = FileSystems.newFileSystem(sample.toURI(), Map.of());
        Stream<Path> files = Files.walk(jar.getPath("/test"))) {
      for (Path file : files.filter(SqlLogicTest::isChosen).sorted().toList()) {
        try (LogicFile run = new LogicFile()) {
          findings.addAll(run.run(LogicRecord.parse(Files.readString(file)), QUERIES_PER_FILE));
        }
      }
    }
    print(findings);
    assertThat(count(findings, Verdict.WRONG)).isZero();
    assertThat(count(findings, Verdict.REFUSED)).isLessThan(findings.size() / 100);
  }

  private static boolean isChosen(Path file) {
    return file.toString().endsWith(".test") && FILES.matcher(file.toString()).find();
  }

  private static long count(List<Finding> findings, Verdict verdict) {
    return findings.stream().filter(finding -> finding.verdict() == verdict).count();
  }

  private static void print(List<Finding> findings) {
    findings.stream()
        .collect(
            Collectors.groupingBy(
                finding -> finding.verdict() + " " + finding.detail(),
                TreeMap::new,
                Collectors.toList()))
        .forEach(
            (kind, cases) -> {
              String shortest =
                  cases.stream()
                      .map(Finding::sql)
                      .min(Comparator.comparingInt(String::length))
                      .orElseThrow();
              System.out.printf(
                  "%7d %s%n        %s%n", cases.size(), kind, shortest.replaceAll("\\s+", " "));
            });
  }
}
