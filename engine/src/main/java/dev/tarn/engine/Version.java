package dev.tarn.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The version of this build. */
public final class Version {
  private Version() {}

  /** Such as {@code 1.2.0}. */
  public static String text() {
    try (InputStream file =
        Objects.requireNonNull(Version.class.getResourceAsStream("version.txt"))) {
      return new String(file.readAllBytes(), StandardCharsets.UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The major (0) or minor (1) number. */
  public static int part(int index) {
    return Integer.parseInt(text().split("[.-]", -1)[index]);
  }
}
