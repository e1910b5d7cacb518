package dev.tarn.exec.window;

import dev.tarn.api.column.Column;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.OptionalGather;
import dev.tarn.exec.row.SlotForm;
import org.jspecify.annotations.Nullable;

/** FIRST_VALUE, LAST_VALUE and NTH_VALUE. */
final class NthValueFunction implements WindowFunction {
  private final WindowRows rows;
  private final Type type;
  private final Column values;
  private final Column positions;
  private final @Nullable MarkedRows notNull;
  private final boolean fromLast;
  private final FrameFinder frames;

  NthValueFunction(WindowCall.NthValue call, WindowRows rows) {
    this.rows = rows;
    type = rows.type(call.valueColumn());
    values = rows.column(call.valueColumn());
    positions = rows.columnOrOne(call.positionColumn());
    notNull = call.ignoreNulls() ? rows.notNull(values) : null;
    fromLast = call.fromLast();
    frames = new FrameFinder(call.frame(), rows);
  }

  @Override
  public Evaluator newEvaluator() {
    int[] targets = new int[rows.batchSize()];
    FrameFinder.Finder finder = frames.newFinder();
    OptionalGather gather = new OptionalGather(rows.memory());
    SlotForm form = new SlotForm(type, rows.memory());
    return batch -> {
      RowRanges[] pieces = finder.find(batch);
      for (int i = 0; i < batch.count(); i++) {
        int row = batch.from() + i;
        targets[i] =
            positions.isNull(row)
                ? OptionalGather.NO_ROW
                : find(
                    pieces,
                    i,
                    Parameters.positive(positions, row, "The position in nth_value") - 1);
      }
      return form.unpack(gather.gather(values, targets, batch.count()));
    };
  }

  private int find(RowRanges[] pieces, int index, long position) {
    long skip = position;
    for (int i = 0; i < pieces.length; i++) {
      RowRanges piece = pieces[fromLast ? pieces.length - 1 - i : i];
      int first = rank(piece.starts()[index]);
      int end = rank(piece.ends()[index]);
      if (skip < end - first) {
        int rank = (int) (fromLast ? end - 1 - skip : first + skip);
        return notNull == null ? rank : notNull.row(rank);
      }
      skip -= end - first;
    }
    return OptionalGather.NO_ROW;
  }

  private int rank(int row) {
    return notNull == null ? row : notNull.before(row);
  }
}
