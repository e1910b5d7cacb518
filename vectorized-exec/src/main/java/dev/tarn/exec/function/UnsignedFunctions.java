package dev.tarn.exec.function;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.list.Elements;
import java.util.List;

/** The check of the range that ends a cast to an unsigned type. */
final class UnsignedFunctions implements RowKernel.Body {
  private final Int128 number = new Int128();
  private final boolean lenient;

  private UnsignedFunctions(boolean lenient) {
    this.lenient = lenient;
  }

  static void define(FunctionSection section) {
    section
        .define(
            "check_unsigned(ANY x, BIGINT bits) -> ANY",
            "An integer or a list of them, each of which must fit so many bits without a sign, as in a cast to `UTINYINT`.")
        .typed(UnsignedFunctions::checkIntegers)
        .kernel(_ -> new RowKernel(new UnsignedFunctions(false)));
    section
        .define(
            "try_check_unsigned(ANY x, BIGINT bits) -> ANY",
            "The same, with NULL for an integer that does not fit.")
        .typed(UnsignedFunctions::checkIntegers)
        .safe()
        .kernel(_ -> new RowKernel(new UnsignedFunctions(true)));
  }

  private static Signature checkIntegers(Signature signature, List<Argument> arguments) {
    Type type = arguments.getFirst().type();
    while (type instanceof ListType list) {
      type = list.element();
    }
    if (!TypeRules.isInteger(type)) {
      throw Errors.invalid("Only integers can be unsigned, not " + type);
    }
    return signature;
  }

  @Override
  public void apply(Row row) {
    copy(row.column(0), row.slot(0), row.getLong(1), row.results());
  }

  private void copy(Column column, int slot, long bits, ColumnBuilder target) {
    if (column.isNull(slot)) {
      target.appendNull();
    } else if (column.type() instanceof ListType) {
      Elements elements = Elements.of(column, slot);
      for (int i = 0; i < elements.size(); i++) {
        copy(elements.column(), elements.offset() + i, bits, target.child(0));
      }
      target.endNested();
    } else if (number.load(column, slot).high() == 0
        && Long.SIZE - Long.numberOfLeadingZeros(number.low()) <= bits) {
      target.append(column, slot);
    } else if (lenient) {
      target.appendNull();
    } else {
      throw new TarnException(
          SqlState.NUMERIC_OUT_OF_RANGE,
          "The value is out of range for an unsigned integer of " + bits + " bits");
    }
  }
}
