package dev.tarn.files;

import dev.tarn.api.column.Batch;
import dev.tarn.api.table.RowOutput;
import java.util.function.UnaryOperator;

/**
 * A part that passes on only the columns that the files store.
 *
 * @param projection picks those columns from a batch of the table's rows
 */
public record ProjectedPart(RowOutput.Part target, UnaryOperator<Batch> projection)
    implements RowOutput.Part {
  @Override
  public void write(Batch rows) {
    target.write(projection.apply(rows));
  }

  @Override
  public void seal() {
    target.seal();
  }

  @Override
  public void append() {
    target.append();
  }
}
