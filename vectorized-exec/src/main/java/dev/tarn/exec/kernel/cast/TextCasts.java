package dev.tarn.exec.kernel.cast;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.BinaryText;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.JsonText;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.SessionZone;
import dev.tarn.exec.kernel.SlotParser;
import dev.tarn.exec.kernel.SlotPrinter;
import dev.tarn.exec.kernel.ValueText;

/** Casts to and from VARCHAR. */
final class TextCasts {
  private TextCasts() {}

  static RowKernel.Body printer(Type from) {
    if (from.isNested()) {
      return row -> row.setText(ValueText.of(from, row.value(0), row.zone()));
    }
    if (from == ScalarType.BINARY) {
      return row -> row.setText(BinaryText.print(row.text(0), row.buffer()));
    }
    return row -> row.setText(SlotPrinter.print(from, row.getInt128(0), row.zone(), row.buffer()));
  }

  static RowKernel.Body parser(Type to, SessionZone zone) {
    if (to.isNested()) {
      return TextCasts::parseNested;
    }
    if (to.layout() == Layout.VIEW) {
      return TextCasts::parseString;
    }
    SlotParser parser = new SlotParser(to, zone);
    Int128 slot = new Int128();
    return row -> {
      if (!parser.parse(row.text(0), slot)) {
        row.reject(() -> Errors.unreadable(row.text(0), to));
      } else if (to.layout() == Layout.INT128) {
        row.results().appendInt128(slot.low(), slot.high());
      } else {
        row.setLong(slot.low());
      }
    };
  }

  private static void parseString(Row row) {
    Type to = row.frame().type();
    Bytes text = row.text(0);
    Bytes result = to == ScalarType.JSON ? text : row.buffer();
    if (to == ScalarType.JSON ? JsonText.isValid(text) : BinaryText.parse(text, result)) {
      row.setText(result);
    } else {
      row.reject(() -> Errors.unreadable(text, to));
    }
  }

  private static void parseNested(Row row) {
    Object value;
    try {
      value = ValueText.parse(row.frame().type(), row.text(0).toString(), row.zone());
    } catch (TarnException error) {
      row.reject(() -> error);
      return;
    }
    Values.append(row.results(), value);
  }
}
