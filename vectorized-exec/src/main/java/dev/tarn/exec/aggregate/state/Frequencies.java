package dev.tarn.exec.aggregate.state;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.sort.RowOrder;
import dev.tarn.exec.sort.SortKey;
import java.util.List;

/** The aggregates that read how often each value occurs. */
public abstract class Frequencies extends Holistic {
  private final boolean descending;

  private Frequencies(Type type, boolean descending, Type resultType) {
    super(List.of(type), StateKind.ALL_ARGUMENTS, resultType);
    this.descending = descending;
  }

  /** The most frequent value. A tie goes to the value that sorts first in the given direction. */
  public static Holistic mode(Type type, boolean descending) {
    return new Frequencies(type, descending, type) {
      @Override
      void read(Runs runs, ColumnBuilder results) {
        int best = 0;
        int most = 0;
        while (runs.next()) {
          TarnException.throwIfInterrupted();
          if (runs.length() > most) {
            most = runs.length();
            best = runs.row();
          }
        }
        results.append(runs.values, best);
      }
    };
  }

  /** A map from each value to its count. */
  public static Holistic histogram(Type type) {
    return new Frequencies(type, false, new MapType(type, ScalarType.BIGINT)) {
      @Override
      void read(Runs runs, ColumnBuilder results) {
        ColumnBuilder entries = results.child(0);
        while (runs.next()) {
          entries.child(0).append(runs.values, runs.row());
          entries.child(1).appendLong(runs.length());
          entries.endNested();
        }
        results.endNested();
      }
    };
  }

  abstract void read(Runs runs, ColumnBuilder results);

  @Override
  final GroupReader open(
      CollectedRows rows, States states, AggregateWorkspace workspace, Allocator memory) {
    RowOrder order = rows.sort(List.of(new SortKey(0, descending, false)), memory);
    return (group, results) ->
        read(new Runs(rows.column(0), order, rows.start(group), rows.end(group)), results);
  }

  /** A cursor over the runs of equal values in one sorted group. */
  static final class Runs {
    private final Column values;
    private final RowOrder order;
    private final int limit;
    private int start;
    private int end;

    Runs(Column values, RowOrder order, int first, int limit) {
      this.values = values;
      this.order = order;
      this.limit = limit;
      end = first;
    }

    boolean next() {
      start = end;
      do {
        end++;
      } while (end < limit && order.boundary(end) == RowOrder.TIE);
      return start < limit;
    }

    int row() {
      return order.row(start);
    }

    int length() {
      return end - start;
    }
  }
}
