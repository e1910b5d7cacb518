package dev.tarn.iceberg;

import dev.tarn.lake.NewFiles;
import dev.tarn.storage.NewFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Lets Iceberg's library write manifests and deletion vectors, which all have unique names. */
@SuppressWarnings("serial") // It never leaves this JVM.
record WritingFileIo(NewFiles files) implements FileIO {
  @Override
  public InputFile newInputFile(String path) {
    return new StorageFileIo(files.folder()).newInputFile(path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        return new Output(files.create(path));
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return create();
      }

      @Override
      public String location() {
        return path;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(path);
      }
    };
  }

  /**
   * Deletes nothing, because the library may take a commit that was applied for one that failed.
   * The write removes unused files itself, once it knows the outcome.
   */
  @Override
  public void deleteFile(String path) {}

  private static final class Output extends PositionOutputStream {
    private final NewFile file;
    private boolean closed;

    Output(NewFile file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return file.position();
    }

    @Override
    public void write(int value) {
      file.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      file.write(bytes, offset, length);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        try (file) {
          file.commit();
        }
      }
    }
  }
}
