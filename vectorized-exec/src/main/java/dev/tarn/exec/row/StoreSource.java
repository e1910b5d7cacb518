package dev.tarn.exec.row;

import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.util.ArrayList;
import java.util.List;

/** The batches of some stores as a source. */
public final class StoreSource implements Source {
  private static final int BATCHES_PER_MORSEL = 8;

  private record Morsel(BatchStore store, int from, int to) {}

  private final List<Morsel> morsels = new ArrayList<>();

  public StoreSource(List<BatchStore> stores) {
    for (BatchStore store : stores) {
      for (int from = 0; from < store.batchCount(); from += BATCHES_PER_MORSEL) {
        morsels.add(
            new Morsel(store, from, Math.min(from + BATCHES_PER_MORSEL, store.batchCount())));
      }
    }
  }

  @Override
  public int morselCount() {
    return morsels.size();
  }

  @Override
  public Producer newProducer(Worker worker) {
    return (index, output) -> {
      Morsel morsel = morsels.get(index);
      for (int batch = morsel.from; batch < morsel.to; batch++) {
        if (!output.push(morsel.store.batch(batch))) {
          return false;
        }
      }
      return true;
    };
  }
}
