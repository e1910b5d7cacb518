package dev.tarn.exec.window;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.window.WindowCall.Ranking.Kind;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK and CUME_DIST. */
final class RankingFunction implements WindowFunction {
  private final Kind kind;
  private final Allocator memory;
  private final @Nullable MarkedRows peers;

  RankingFunction(Kind kind, WindowRows rows) {
    this.kind = kind;
    memory = rows.memory();
    peers = kind == Kind.ROW_NUMBER ? null : rows.peers();
  }

  static Type type(Kind kind) {
    return (kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST)
        ? ScalarType.DOUBLE
        : ScalarType.BIGINT;
  }

  @Override
  public Evaluator newEvaluator() {
    ColumnBuffer buffer = new ColumnBuffer(memory);
    Type type = type(kind);
    return batch -> {
      MemorySegment results = buffer.values(type.layout(), batch.count());
      compute(batch, results);
      return Column.flat(type, type.layout(), batch.count(), results, null);
    };
  }

  private void compute(BatchPosition batch, MemorySegment results) {
    RowRanges partitions = batch.partitions();
    int count = batch.count();
    if (peers == null) {
      rowNumbers(batch.from(), partitions.starts(), count, results);
    } else if (kind == Kind.DENSE_RANK) {
      denseRanks(peers, batch.from(), partitions.starts(), count, results);
    } else if (kind == Kind.RANK) {
      ranks(batch.peers(peers).starts(), partitions.starts(), count, results);
    } else if (kind == Kind.PERCENT_RANK) {
      fractions(batch.peers(peers).starts(), partitions, 1, count, results);
    } else {
      fractions(batch.peers(peers).ends(), partitions, 0, count, results);
    }
  }

  private static void rowNumbers(int from, int[] starts, int count, MemorySegment results) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(results, i, from + i - starts[i] + 1);
    }
  }

  private static void ranks(int[] firstPeers, int[] starts, int count, MemorySegment results) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(results, i, firstPeers[i] - starts[i] + 1);
    }
  }

  private static void denseRanks(
      MarkedRows peers, int from, int[] starts, int count, MemorySegment results) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(results, i, peers.before(from + i + 1) - peers.before(starts[i]));
    }
  }

  /**
   * For each of {@code rows}, divides its position in its partition by the partition's size minus
   * {@code uncounted}.
   */
  private static void fractions(
      int[] rows, RowRanges partitions, int uncounted, int count, MemorySegment results) {
    int[] starts = partitions.starts();
    int[] ends = partitions.ends();
    for (int i = 0; i < count; i++) {
      Slots.setDouble(
          results,
          i,
          (double) (rows[i] - starts[i]) / Math.max(1, ends[i] - starts[i] - uncounted));
    }
  }
}
