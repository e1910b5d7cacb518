package dev.tarn.compression;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Slots;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A format that a library decodes as a stream. */
record StreamDecoder(Library library) implements Decoder {
  /** Wraps compressed bytes in the library's stream. */
  interface Library {
    InputStream open(InputStream compressed) throws IOException;
  }

  @Override
  public int history() {
    return 0;
  }

  @Override
  public void decode(InputWindow input, OutputWindow output) {
    try (InputStream stream = library.open(new Compressed(input))) {
      while (output.advance()) {
        int read = stream.read(output.bytes, output.position, output.limit - output.position);
        if (read < 0) {
          return;
        }
        output.position += read;
      }
      // Reading on to the end also makes the library verify its checksum.
      DamagedInput.check(stream.read() < 0, DamagedInput.TOO_LONG);
    } catch (TarnException stopped) {
      throw stopped;
    } catch (IOException | RuntimeException e) {
      throw new DamagedInput(Objects.requireNonNullElse(e.getMessage(), "it ends too early"));
    }
  }

  private static final class Compressed extends InputStream {
    private final InputWindow input;

    Compressed(InputWindow input) {
      this.input = input;
    }

    @Override
    public int available() {
      return (int) input.remaining();
    }

    @Override
    public int read() {
      return available() == 0 ? -1 : input.readByte();
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      int count = Math.min(length, available());
      MemorySegment.copy(input.take(count), Slots.BYTE, 0, target, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
