package dev.tarn.parquet;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.parquet.metadata.Chunk;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.memory.HeapCharge;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a scan into splits: enough to keep all threads busy, without opening thousands of files up
 * front.
 */
final class SplitPlanner {
  /**
   * With more files for each thread than this, the footers are read by the workers and not during
   * planning.
   */
  private static final int FILES_PER_THREAD = 8;

  private static final long SPLIT_BYTES = 32 << 20;
  private static final int SPLITS_PER_THREAD = 4;
  private static final int MIN_PIECE_ROWS = 32 << 10;

  private final ScanPlan plan;
  private final int threads;
  private final HeapCharge charge;

  private SplitPlanner(ScanPlan plan) {
    this.plan = plan;
    threads = plan.context().threads();
    charge = new HeapCharge(plan.context().memory());
  }

  static List<Split> plan(ScanPlan plan) {
    FilePruner pruner = new FilePruner(plan);
    Map<Integer, Domain> domains = plan.domains();
    List<Integer> files =
        IntStream.range(0, plan.files().size())
            .filter(file -> pruner.mayMatch(plan.files().get(file), domains))
            .boxed()
            .toList();
    SplitPlanner planner = new SplitPlanner(plan);
    if (plan.request().limit() != Long.MAX_VALUE && plan.request().filters().isEmpty()) {
      return planner.upToLimit(files);
    }
    return files.size() > FILES_PER_THREAD * planner.threads
        ? planner.bySize(files)
        : planner.byRowGroup(files);
  }

  private List<Split> bySize(List<Integer> files) {
    List<Split> splits = new ArrayList<>();
    for (int file : files) {
      plan.context().checkCancelled();
      int parts = Math.clamp(plan.files().get(file).file().size() / SPLIT_BYTES, 1, 1024);
      for (int part = 0; part < parts; part++) {
        splits.add(new Split(file, null, part, parts, 0, 1));
      }
    }
    return splits;
  }

  private List<Split> byRowGroup(List<Integer> files) {
    List<@Nullable Footer> footers = new ArrayList<>();
    Footers.forEach(
        plan.footers(),
        files.stream().map(file -> plan.files().get(file).file()).toList(),
        plan.pool(),
        footer -> footers.add(keep(footer) ? footer : null));
    long rows = footers.stream().filter(Objects::nonNull).mapToLong(Footer::rowCount).sum();
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      Footer footer = footers.get(i);
      if (footer == null) {
        splits.addAll(bySize(List.of(files.get(i))));
        continue;
      }
      List<RowGroup> groups = footer.rowGroups();
      for (int group = 0; group < groups.size(); group++) {
        int pieces = pieces(groups.get(group), rows);
        for (int piece = 0; piece < pieces; piece++) {
          splits.add(new Split(files.get(i), footer, group, groups.size(), piece, pieces));
        }
      }
    }
    return splits;
  }

  /**
   * How many splits a row group is cut into. A page that two splits share is decompressed twice, so
   * a group with few pages is cut only as far as is needed to keep all threads busy.
   */
  private int pieces(RowGroup group, long allRows) {
    int pages = group.chunks().stream().mapToInt(Chunk::pageCount).min().orElse(0);
    int wanted =
        threads > 1 && pages >= threads * SPLITS_PER_THREAD ? threads * SPLITS_PER_THREAD : threads;
    long share = (long) ((double) group.rowCount() / allRows * wanted);
    return Math.clamp(Math.min(share, group.rowCount() / MIN_PIECE_ROWS), 1, wanted);
  }

  /**
   * Plans only enough row groups to reach the limit. From the first file with deletes on, the row
   * counts are unknown, so all files are included.
   */
  private List<Split> upToLimit(List<Integer> files) {
    List<Split> splits = new ArrayList<>();
    long missing = plan.request().limit();
    for (int i = 0; i < files.size() && missing > 0; i++) {
      DataFile file = plan.files().get(files.get(i));
      if (hasDeletes(file) || i == FILES_PER_THREAD * threads) {
        splits.addAll(bySize(files.subList(i, files.size())));
        break;
      }
      Footer footer = plan.footers().get(file.file(), plan.pool());
      if (!keep(footer)) {
        splits.addAll(bySize(files.subList(i, files.size())));
        break;
      }
      for (int group = 0; group < footer.rowGroups().size() && missing > 0; group++) {
        splits.add(new Split(files.get(i), footer, group, footer.rowGroups().size(), 0, 1));
        missing -= footer.rowGroups().get(group).rowCount();
      }
    }
    return splits;
  }

  /**
   * Whether there is room to keep a footer in the splits until the scan ends. If not, the file's
   * readers load it again.
   */
  private boolean keep(Footer footer) {
    if (charge.total() > 0
        && charge.total() + footer.heapBytes() > Storage.metadataAllowance(plan.pool())) {
      return false;
    }
    charge.add(footer.heapBytes());
    return true;
  }

  private boolean hasDeletes(DataFile file) {
    try (Allocator memory = plan.context().memory().child()) {
      return file.deletedPositions(memory).hasNext() || !file.rowFilters().isEmpty();
    }
  }
}
