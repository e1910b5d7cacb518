package dev.tarn.tpch;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Supplier;

/** Writes the eight TPC-H tables, each as one Parquet file. */
public final class TpchData {
  /** The names of the tables. Each one's file is {@code NAME.parquet}. */
  public static final List<String> TABLES =
      TpchTable.getTables().stream().map(TpchTable::getTableName).toList();

  private static final int STANDARD_TEXT_BYTES = 300 << 20;
  private static final int LEAST_TEXT_BYTES = 1 << 20;

  private TpchData() {}

  /**
   * Writes the tables into a folder, which is created if need be. Scale 1 has 6 million line items.
   * Below it, comments are cut from a smaller pool of text than the standard's, which alone takes
   * seconds to make.
   */
  public static void generate(double scale, Path folder) throws IOException {
    generate(scale, folder, FileStyle.UNCOMPRESSED);
  }

  /** Like {@link #generate(double, Path)}, with files of another style. */
  public static void generate(double scale, Path folder, FileStyle style) throws IOException {
    Files.createDirectories(folder);
    Distributions words = Distributions.getDefaultDistributions();
    long textBytes = (long) (scale * STANDARD_TEXT_BYTES);
    TextPool pool =
        new TextPool(Math.clamp(textBytes, LEAST_TEXT_BYTES, STANDARD_TEXT_BYTES), words);
    Supplier<TextPool> text = () -> pool;
    write(folder, style, TpchTable.REGION, new RegionGenerator(words, text));
    write(folder, style, TpchTable.NATION, new NationGenerator(words, text));
    write(folder, style, TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text));
    write(folder, style, TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text));
    write(folder, style, TpchTable.PART, new PartGenerator(scale, 1, 1, words, text));
    write(folder, style, TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text));
    write(folder, style, TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text));
    write(folder, style, TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text));
  }

  /** The file of a table in a folder. */
  public static Path file(Path folder, String table) {
    return folder.resolve(table + ".parquet");
  }

  /** An interrupted run leaves no half-written file under a table's name. */
  private static <E extends TpchEntity> void write(
      Path folder, FileStyle style, TpchTable<E> table, Iterable<E> rows) throws IOException {
    Path partial = folder.resolve("." + table.getTableName() + ProcessHandle.current().pid());
    try (var writer = new TableWriterBuilder<>(partial, table, style).build()) {
      for (E row : rows) {
        writer.write(row);
      }
    }
    Files.move(partial, file(folder, table.getTableName()), StandardCopyOption.ATOMIC_MOVE);
  }
}
