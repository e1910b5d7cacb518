package dev.tarn.exec.kernel.cast;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.SessionZone;
import dev.tarn.exec.kernel.literal.BinaryText;
import dev.tarn.exec.kernel.literal.JsonText;
import dev.tarn.exec.kernel.literal.SlotParser;
import dev.tarn.exec.kernel.literal.SlotPrinter;
import dev.tarn.exec.kernel.literal.ValueText;
import dev.tarn.runtime.memory.HeapSize;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Casts to and from VARCHAR. */
final class TextCasts {

  private TextCasts() {}

  static RowKernel.Body printer(Type from) {
    if (from.isNested()) {
      return row ->
          row.setText(
              ValueText.printNested(
                  row.column(0), row.index(), row.zone(), row.heap(), row.buffer()));
    }
    if (from == ScalarType.BINARY) {
      return row -> row.setText(BinaryText.print(row.text(0), row.buffer()));
    }
    return row -> row.setText(SlotPrinter.print(from, row.getInt128(0), row.zone(), row.buffer()));
  }

  static RowKernel.Body parser(Type to, SessionZone zone) {
    if (to.isNested()) {
      int depth = depth(to);
      return byValue(
          row -> {
            row.heap().add(HeapSize.PARSED_ITEM * row.text(0).count(",[{=:"));
            return ValueText.parse(to, row.string(0, depth), zone);
          });
    }
    return to.layout() == Layout.VIEW
        ? TextCasts::parseString
        : slotParser(to, zone, row -> row.text(0));
  }

  private static int depth(Type type) {
    return type.children().stream().mapToInt(child -> 1 + depth(child)).max().orElse(0);
  }

  static RowKernel.Body slotParser(Type to, SessionZone zone, Function<Row, Bytes> source) {
    SlotParser parser = new SlotParser(to, zone);
    Int128 slot = new Int128();
    return row -> {
      Bytes text = source.apply(row);
      row.heap().addBriefly(HeapSize.parserBuffers(text.length()));
      if (!parser.parse(text, slot)) {
        row.reject(() -> Errors.unreadable(text, to));
      } else if (to.layout() == Layout.INT128) {
        row.results().appendInt128(slot.low(), slot.high());
      } else {
        row.setLong(slot.low());
      }
    };
  }

  private static void parseString(Row row) {
    Type to = row.context().type();
    Bytes text = row.text(0);
    Bytes result = to == ScalarType.JSON ? text : row.buffer();
    if (to == ScalarType.JSON ? JsonText.isValid(text) : BinaryText.parse(text, result)) {
      row.setText(result);
    } else {
      row.reject(() -> Errors.unreadable(text, to));
    }
  }

  /** Makes the whole value first, so that a rejected one leaves no part in the result. */
  static RowKernel.Body byValue(Function<Row, @Nullable Object> conversion) {
    return row -> {
      Object value;
      try {
        value = conversion.apply(row);
      } catch (TarnException error) {
        if (error.state().isCircumstantial()) {
          throw error;
        }
        row.reject(() -> error);
        return;
      }
      Values.append(row.results(), value);
    };
  }
}
