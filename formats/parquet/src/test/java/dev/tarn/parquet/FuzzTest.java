package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files with changed bytes are read or refused by name, within the memory limit. */
class FuzzTest extends ScanTester {
  @Test
  void someFiles() throws IOException {
    fuzz(0, 10);
  }

  @Test
  @Tag("slow")
  void manyFiles() throws IOException {
    fuzz(10, 500);
  }

  private void fuzz(int firstSeed, int endSeed) throws IOException {
    int refused = 0;
    for (int seed = firstSeed; seed < endSeed; seed++) {
      Random random = new Random(seed * 104_729L);
      RandomFile data = RandomFile.write(file(), random, 60, false);
      byte[] original = Files.readAllBytes(file());
      for (int round = 0; round < 100; round++) {
        Files.write(file(), mutate(original, random));
        batchSize = RandomFile.pick(random, 7, Batch.MAX_ROWS);
        try {
          scan(data, random);
        } catch (TarnException e) {
          assertThat(e)
              .as("seed %d, round %d", seed, round)
              .hasMessageContaining(file().toString());
          assertThat(e.state()).isNotIn(SqlState.INTERNAL_ERROR, SqlState.OUT_OF_MEMORY);
          refused++;
        }
        assertThat(pool.used()).isZero();
      }
    }
    assertThat(refused).isPositive();
  }

  private void scan(RandomFile data, Random random) {
    Table table = open(file());
    table.statistics(0);
    rows(table);
    Object value = data.rows().getLast().getFirst();
    Object read =
        rows(table).stream().map(List::getFirst).filter(Objects::nonNull).findFirst().orElse(null);
    // A changed schema may have given the column another type.
    if (value != null && read != null && value.getClass() == read.getClass()) {
      rows(table, TestFilter.of(0, data.domain(0, random)));
    }
  }

  private static byte[] mutate(byte[] original, Random random) {
    byte[] bytes = original.clone();
    int end = random.nextBoolean() ? Fixtures.footerStart(bytes) : bytes.length;
    for (int i = random.nextInt(3); i >= 0; i--) {
      int at = random.nextInt(end);
      switch (random.nextInt(3)) {
        case 0 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        case 1 -> bytes[at] = (byte) random.nextInt();
        default ->
            Arrays.fill(
                bytes, at, Math.min(end, at + random.nextInt(6)), (byte) -random.nextInt(2));
      }
    }
    return bytes;
  }
}
