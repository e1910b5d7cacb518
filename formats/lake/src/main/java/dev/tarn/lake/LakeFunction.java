package dev.tarn.lake;

import dev.tarn.api.table.Services;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableFunction;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.storage.Storage;
import dev.tarn.storage.TableFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions {@code FORMAT_scan} and {@code FORMAT_history} of one table format. */
public abstract class LakeFunction implements TableFunction {
  private final TableFormat format;
  private final List<String> flags;
  private @Nullable LakeFormat tables;

  /** Takes the names of the format's own options, which are all true or false. */
  protected LakeFunction(TableFormat format, String... flags) {
    this.format = format;
    this.flags = List.of(flags);
  }

  /** Called for the first query, so that the format's library is not loaded before. */
  protected abstract LakeFormat load(Storage storage, ParquetReader reader);

  @Override
  public final List<String> names() {
    return List.of(format.function(), format.function().replace("_scan", "_history"));
  }

  @Override
  public final Table open(Call call) {
    boolean scan = call.name().equals(format.function());
    LakeCall arguments = LakeCall.of(call, flags, scan);
    return scan
        ? VariantsAsJson.of(
            new LakeTable(arguments.description(), tables(call.services()).open(arguments)))
        : new HistoryTable(arguments.description(), tables(call.services()).history(arguments));
  }

  private synchronized LakeFormat tables(Services services) {
    if (tables == null) {
      tables = load(services.get(Storage.class), ParquetReader.of(services));
    }
    return tables;
  }
}
