package dev.tarn.cli.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that leaves out every entry that may hold a credential, mistyped ones included. */
final class SecretFreeHistory extends DefaultHistory {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)attach|storage\\s+location|secret|passw|pwd|token|credential|connection_string|authorization"
              + "|(access|account|api|private)[-_]?key|key_id|\\bsas\\b|jdbc:|://[^\\s']*@|://[^\\s']*\\?");

  static boolean mayHoldSecret(String text) {
    return SECRET.matcher(text).find();
  }

  @Override
  public void add(Instant time, String line) {
    if (!mayHoldSecret(line)) {
      super.add(time, line);
    }
  }

  /**
   * Creates the history file so that only its owner can read it. Returns empty if there is no name
   * or the file cannot be written.
   */
  static Optional<Path> privateFile(String name) {
    Path file = Path.of(name);
    try {
      if (!Files.exists(file)) {
        Files.createFile(file);
        var permissions = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (permissions != null) {
          permissions.setPermissions(PosixFilePermissions.fromString("rw-------"));
        }
      }
      return Optional.of(file).filter(Files::isRegularFile).filter(Files::isWritable);
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
