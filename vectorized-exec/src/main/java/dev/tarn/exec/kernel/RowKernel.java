package dev.tarn.exec.kernel;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function that is written for one row over a batch, with nothing allocated per row. An
 * {@link ArithmeticException} or {@link DateTimeException} from it means "out of range".
 */
public final class RowKernel implements Kernel {
  /** A function of one row. It sets exactly one result. */
  public interface Body {
    void apply(Row row);
  }

  private final Body body;
  private @Nullable Row cursor;

  public RowKernel(Body body) {
    this.body = body;
  }

  @Override
  public Column apply(KernelContext context) {
    if (cursor == null) {
      cursor = new Row(context);
    }
    Row row = cursor;
    ColumnBuilder results = row.start();
    for (int index = 0; index < context.size(); index++) {
      TarnException.throwIfInterrupted();
      row.moveTo(index);
      if (context.isValid(index)) {
        try {
          body.apply(row);
        } catch (ArithmeticException | DateTimeException _) {
          row.reject(() -> Errors.outOfRange(context.type()));
        }
      } else {
        results.appendNull();
      }
    }
    row.finish();
    return results.build();
  }
}
