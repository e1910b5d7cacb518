package dev.tarn.benchmarks.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuiteTest {
  @TempDir Path folder;

  @Test
  void tpchAsDuckDbWritesItGivesDuckDbsAnswers() throws Exception {
    check(new TpchSuite(), 0.002, 22);
  }

  @Test
  @Tag("slow")
  void tpcdsGivesDuckDbsAnswers() throws Exception {
    check(new TpcdsSuite(), 0.05, 103);
  }

  private void check(Suite suite, double scale, int queries) throws Exception {
    suite.generate(scale, folder, Writer.DUCKDB);
    Workload workload = new Workload(suite, suite.queries(scale), folder, 2);
    assertThat(workload.queries()).hasSize(queries);
    assertThat(workload.wrongAnswers(Contender.TARN)).isEmpty();
  }
}
