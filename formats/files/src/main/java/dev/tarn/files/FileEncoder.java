package dev.tarn.files;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Field;
import dev.tarn.storage.NewFile;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What a file format supplies to {@link FileWrites}, set up with the options of one statement. */
public interface FileEncoder {
  /** The format's name as error messages spell it, such as {@code Parquet}. */
  String displayName();

  /** The extension of the files in a partitioned folder, with its dot. */
  String extension();

  /** See {@link dev.tarn.api.table.TableWrite#partRows()}. */
  default OptionalLong partRows() {
    return OptionalLong.empty();
  }

  /**
   * Prepares to write files, and fails if the format cannot store the columns. It is called once,
   * before the target is touched.
   *
   * @param columns the columns that each file stores
   * @param partitionKeys the columns whose values are in the folders' names. A format may record
   *     their types, which the names do not show.
   */
  OutputFactory prepare(List<Field> columns, List<Field> partitionKeys);

  /** Makes the output for each file. Any thread may call it. */
  interface OutputFactory {
    /**
     * Makes an output.
     *
     * @param file creates the file. The output calls it once, when it first needs the file.
     * @param memory for what the output holds until it is finished
     */
    FileOutput open(Supplier<NewFile> file, Allocator memory);
  }
}
