package dev.tarn.exec.kernel.nested;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.KernelContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds and takes apart lists, maps and structs, a column at a time. */
public final class NestedValues {
  private NestedValues() {}

  /** The place of a field, by its exact name or else in any letter case. */
  public static int fieldIndex(StructType struct, String name) {
    List<String> names = struct.fields().stream().map(Field::name).toList();
    return names.contains(name)
        ? names.indexOf(name)
        : IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new TarnException(
                        SqlState.UNDEFINED_COLUMN, struct + " has no field " + Errors.quote(name)));
  }

  /** The field that the second argument names or numbers from 1, with no copy. */
  public static Column field(KernelContext frame) {
    Column struct = frame.flat(0);
    Column field =
        struct.children().get(fieldIndex(struct.type(), Values.get(frame.argument(1), 0)));
    if (field.validity() != null) {
      frame.addNulls(field.validity());
    }
    return field.head(frame.size()).withValidity(frame.validity());
  }

  /** The place of the field that a name or a number from 1 selects. */
  public static int fieldIndex(Type type, @Nullable Object selector) {
    return switch (selector) {
      case String name -> fieldIndex((StructType) type, name);
      case Long number when number >= 1 && number <= type.children().size() -> (int) (number - 1);
      case null, default ->
          throw new TarnException(
              SqlState.UNDEFINED_COLUMN,
              "A field of " + type + " is chosen by a constant name or position");
    };
  }

  /** The struct of every {@code step}th argument, ending with the last. */
  public static Column struct(KernelContext frame, int step) {
    List<Column> fields = new ArrayList<>();
    for (int i = step - 1; i < frame.argumentCount(); i += step) {
      fields.add(frame.flat(i));
    }
    return Column.nested(frame.type(), frame.size(), frame.values(Layout.STRUCT), null, fields);
  }

  /** The keys (0) or the values (1) of maps as lists, with no copy. */
  public static Column mapSide(KernelContext frame, int side) {
    Column map = frame.flat(0);
    Column entries = map.children().getFirst();
    return Column.nested(
        frame.type(),
        frame.size(),
        map.values(),
        map.validity(),
        List.of(entries.children().get(side)));
  }
}
