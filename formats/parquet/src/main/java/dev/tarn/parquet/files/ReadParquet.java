package dev.tarn.parquet.files;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableFunction;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.runtime.memory.MetadataHeapSize;
import dev.tarn.storage.Entry;
import dev.tarn.storage.ListCharge;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Urls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table function {@code read_parquet}, over a file, a folder, a glob or a list of those. */
public final class ReadParquet implements TableFunction {

  @Override
  public List<String> names() {
    return List.of("read_parquet", "parquet_scan");
  }

  @Override
  public Table open(Call call) {
    Options options = Options.of(call);
    ParquetReader reader = new ParquetReader(call.services().get(Storage.class));
    List<String> locations = locations(call);
    List<TableLayout.Outline> outlines = new ArrayList<>();
    try (ListCharge charge = new ListCharge(call.memory(), locations.getFirst())) {
      FileFinder finder = new FileFinder(call.services().get(Storage.class), charge);
      List<Entry> files =
          Storage.mapNear(locations.getFirst(), locations, finder::find).stream()
              .flatMap(List::stream)
              .toList();
      Map<List<Field>, List<Field>> schemas = new HashMap<>();
      Map<Map<String, String>, Map<String, String>> partitionings = new HashMap<>();
      reader.forEachFooter(
          files,
          call.memory(),
          footer -> {
            List<Field> columns = outlines.isEmpty() ? List.of() : outlines.getLast().columns();
            if (!footer.columns().equals(columns)) {
              columns =
                  schemas.computeIfAbsent(
                      footer.columns(),
                      fresh -> {
                        charge.add(MetadataHeapSize.fields(fresh.size()));
                        return fresh;
                      });
            }
            outlines.add(
                new TableLayout.Outline(
                    files.get(outlines.size()),
                    columns,
                    partitionings.computeIfAbsent(footer.partitionTypes(), types -> types),
                    footer.rowCount()));
          });
    }
    TableLayout layout =
        new TableLayout(
            outlines,
            options,
            action ->
                reader.forEachFooter(
                    outlines.stream().map(TableLayout.Outline::file).toList(),
                    call.memory(),
                    action));
    String description =
        Urls.shown(locations.getFirst())
            + (locations.size() > 1 ? " and " + (locations.size() - 1) + " more" : "");
    long rows = outlines.stream().mapToLong(TableLayout.Outline::rows).sum();
    return new ParquetTable(
        description, layout.fields(), layout.columns(), layout, rows, reader, call.memory());
  }

  /** Starts a file, or with partitions a folder. The properties are the options of COPY. */
  @Override
  public TableWrite create(Call call, TableDefinition table, Allocator memory) {
    Storage storage = call.services().get(Storage.class);
    String location = locations(call).getFirst();
    if (location.isEmpty()) {
      throw Options.invalid("The location to write is empty");
    }
    CopyOptions options = CopyOptions.of(table.properties());
    return table.partitioning().isEmpty()
        ? new FileWrite(storage, location, table.columns(), options, memory)
        : new FolderWrite(storage, location, table, options, memory);
  }

  private static List<String> locations(Call call) {
    List<Object> arguments = call.arguments();
    List<?> items =
        arguments.size() == 1 && arguments.getFirst() instanceof List<?> list ? list : arguments;
    if (arguments.size() != 1
        || items.isEmpty()
        || !items.stream().allMatch(String.class::isInstance)) {
      throw Options.invalid(
          call.name()
              + " takes one argument: the text of a file, a folder or a glob, or a list of those");
    }
    return items.stream().map(String.class::cast).toList();
  }
}
