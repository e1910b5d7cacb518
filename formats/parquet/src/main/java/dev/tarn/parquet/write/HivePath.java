package dev.tarn.parquet.write;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** The names of {@code key=value} folders. */
public final class HivePath {
  /** The value that stands for NULL. */
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private HivePath() {}

  /**
   * Text as part of one folder's name. All but ASCII letters, digits, dots, dashes and underscores
   * become %XX, so no text can name another folder.
   */
  public static String escape(String text) {
    StringBuilder name = new StringBuilder();
    for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
      if (unit > 0 && (Character.isLetterOrDigit(unit) || "-_.".indexOf(unit) >= 0)) {
        name.append((char) unit);
      } else {
        name.append('%').append(HexFormat.of().withUpperCase().toHexDigits(unit));
      }
    }
    return name.toString();
  }
}
