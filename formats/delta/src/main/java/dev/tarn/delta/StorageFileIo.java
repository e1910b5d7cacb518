package dev.tarn.delta;

import dev.tarn.lake.FileQueue;
import dev.tarn.lake.TableFolder;
import dev.tarn.storage.Entry;
import dev.tarn.storage.FileStream;
import dev.tarn.storage.NewFile;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Lets Delta Kernel read a table's files and add to its log. It is for one thread. */
final class StorageFileIo implements FileIO {
  private final TableFolder folder;
  private String lastOpened = DeltaLog.FOLDER;

  private FileQueue ahead;

  StorageFileIo(TableFolder folder) {
    this.folder = folder;
    ahead = new FileQueue(folder, List.of());
  }

  /** Notes the commits that Kernel is about to read one by one, and gives them back. */
  CloseableIterator<FileStatus> readAhead(CloseableIterator<FileStatus> commits) {
    List<FileStatus> all = commits.toInMemoryList();
    ahead.close();
    ahead =
        new FileQueue(
            folder,
            all.stream()
                .filter(commit -> commit.getSize() > 0 && commit.getPath().endsWith(".json"))
                .map(
                    commit ->
                        new Entry(
                            folder.resolve(commit.getPath()),
                            false,
                            commit.getSize(),
                            Instant.ofEpochMilli(commit.getModificationTime()),
                            ""))
                .toList());
    return KernelInternals.closeable(all.iterator());
  }

  void stopReadingAhead() {
    ahead.close();
  }

  String lastOpened() {
    return lastOpened;
  }

  void opening(String path) {
    lastOpened = path;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) {
    String parent = path.substring(0, path.lastIndexOf('/') + 1);
    String first = path.substring(parent.length());
    lastOpened = parent;
    return KernelInternals.closeable(
        folder.list(parent).stream()
            .filter(file -> !file.isFolder() && file.name().compareTo(first) >= 0)
            .map(file -> status(parent + file.name(), file))
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws FileNotFoundException {
    return status(path, existing(path));
  }

  private static FileStatus status(String path, Entry file) {
    return FileStatus.of(path, file.size(), file.modified().toEpochMilli());
  }

  /** Kernel looks for optional files, and knows their absence by this exception. */
  private Entry existing(String path) throws FileNotFoundException {
    Entry file = folder.find(path);
    if (file == null) {
      throw new FileNotFoundException(path + " does not exist");
    }
    return file;
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new InputFile() {
      @Override
      public long length() throws FileNotFoundException {
        return existing(path).size();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws FileNotFoundException {
        byte[] fetched = ahead.take(path);
        FileStream stream =
            fetched != null
                ? folder.storage().stream(
                    Entry.immutableFile(folder.resolve(path), fetched.length), fetched)
                : folder.stream(existing(path));
        opening(path);
        return new Seekable(stream);
      }
    };
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  /** A commit whose version is taken fails with {@link SqlState#DUPLICATE_FILE}. */
  @Override
  public OutputFile newOutputFile(String path) {
    return new OutputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public PositionOutputStream create(boolean ifAbsent) {
        throw new UnsupportedOperationException();
      }

      @Override
      public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
          throws IOException {
        if (overwrite) {
          folder.writeHint(
              path,
              (String.join("\n", lines.toInMemoryList()) + "\n").getBytes(StandardCharsets.UTF_8));
          return;
        }
        try (lines;
            NewFile file = folder.storage().create(folder.resolve(path), NewFile.Mode.IF_ABSENT)) {
          lines.forEachRemaining(
              line -> file.write((line + "\n").getBytes(StandardCharsets.UTF_8)));
          file.commit();
        }
      }
    };
  }

  @Override
  public boolean delete(String path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void copyFileAtomically(String source, String target, boolean overwrite) {
    throw new UnsupportedOperationException();
  }

  private static final class Seekable extends SeekableInputStream {
    private final FileStream stream;

    Seekable(FileStream stream) {
      this.stream = stream;
    }

    @Override
    public long getPos() {
      return stream.position();
    }

    @Override
    public void seek(long position) {
      stream.seek(position);
    }

    @Override
    public void readFully(byte[] target, int offset, int length) throws IOException {
      new java.io.DataInputStream(stream).readFully(target, offset, length);
    }

    @Override
    public int read() {
      return stream.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      return stream.read(target, offset, length);
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
