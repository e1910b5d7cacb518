package dev.tarn.tpch;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/** The 22 TPC-H queries, from the generator's jar, each as one statement of standard SQL. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private TpchQueries() {}

  /**
   * The text of a query.
   *
   * @param number from 1 to {@link #COUNT}
   * @param scale the data's scale, by which the standard divides the threshold of query 11
   */
  public static String text(int number, double scale) {
    return read(number)
        .replaceAll("(?m)^--.*\\n", "")
        .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
        .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);\\s*", "WITH $1 AS ($2)\n")
        .replace("* 0.0001", "* 0.0001 / " + BigDecimal.valueOf(scale).toPlainString())
        .replace(";", "")
        .strip();
  }

  private static String read(int number) {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      if (text == null) {
        throw new IllegalArgumentException("TPC-H has no query " + number);
      }
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
