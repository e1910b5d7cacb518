package dev.tarn.engine;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads files of SQL: UTF-8, or UTF-16 with a byte order mark, as some Windows editors save. */
public final class ScriptFiles {
  private static final int MAX_BYTES = 64 << 20;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private ScriptFiles() {}

  public static String read(Path file) {
    return read(file.toString(), () -> Files.newInputStream(file));
  }

  /** Opens the bytes of a script. */
  public interface Source {
    InputStream open() throws IOException;
  }

  /** The text of a script, which errors call {@code file}. All its lines end as on Unix. */
  public static String read(String file, Source source) {
    try (InputStream in = source.open()) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw unreadable(SqlState.LIMIT_EXCEEDED, file, "a script may have 64 MiB at most");
      }
      String text =
          charset(bytes)
              .newDecoder()
              .decode(ByteBuffer.wrap(bytes))
              .toString()
              .replace("\r\n", "\n");
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (NoSuchFileException _) {
      throw unreadable(SqlState.FILE_NOT_FOUND, file, "it does not exist");
    } catch (AccessDeniedException _) {
      throw unreadable(SqlState.ACCESS_DENIED, file, "permission is denied");
    } catch (CharacterCodingException _) {
      throw unreadable(SqlState.DATA_EXCEPTION, file, "it is not text in UTF-8");
    } catch (IOException e) {
      throw unreadable(SqlState.IO_ERROR, file, String.valueOf(e.getMessage()));
    }
  }

  private static Charset charset(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    return mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
  }

  private static TarnException unreadable(SqlState state, String file, String cause) {
    return new TarnException(state, "Cannot read '" + file + "': " + cause);
  }
}
