package dev.tarn.exec.function;

import dev.tarn.api.column.Slots;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.list.Elements;
import dev.tarn.exec.kernel.list.SortedElements;
import dev.tarn.exec.kernel.number.WideDivision;

/** Functions that look into lists. */
final class ListQueries {
  private ListQueries() {}

  static void define(FunctionSection section) {
    section
        .define(
            "subscript list_extract list_element array_extract(T[] list, BIGINT position) -> T",
            "`list[position]`, or NULL if there is none.")
        .safe()
        .rows(
            row -> {
              Elements list = Elements.of(row, 0);
              long position = row.getLong(1);
              list.copy(position < 0 ? list.size() + position : position - 1, row.results());
            });
    section
        .define(
            "array_length length len cardinality(LIST list) -> BIGINT", "The number of elements.")
        .safe()
        .rows(row -> row.setLong(Elements.of(row, 0).size()));
    section
        .define(
            "array_length array_upper(LIST list, BIGINT dimension) -> BIGINT",
            "The length at a depth, going by first elements, or NULL if there is none.")
        .safe()
        .rows(ListQueries::lengthAt);
    section
        .define(
            "list_unique array_unique(LIST list) -> BIGINT",
            "The number of distinct elements, without NULL.")
        .safe()
        .rows(
            row ->
                row.setLong(
                    new SortedElements(Elements.of(row, 0), row.heap()).distinct().cardinality()));
    defineSearches(section);
    defineSummaries(section);
  }

  private static void lengthAt(Row row) {
    Elements list = Elements.of(row, 0);
    long depth = row.getLong(1);
    for (; depth > 1 && list.size() > 0 && list.column().type() instanceof ListType; depth--) {
      list = Elements.of(list.column(), list.offset());
    }
    if (depth == 1) {
      row.setLong(list.size());
    } else {
      row.setNull();
    }
  }

  private static void defineSearches(FunctionSection section) {
    section
        .define(
            "list_contains list_has array_contains array_has contains(T[] list, T value) -> BOOLEAN",
            "Whether an element equals the value.")
        .safe()
        .rows(row -> row.setBoolean(Elements.of(row, 0).indexOf(row, 1, 0) >= 0));
    section
        .define(
            "list_position list_indexof array_position(T[] list, T value) -> INTEGER",
            "The first position of a value or of NULL, or NULL if there is none.")
        .safe()
        .seesNulls()
        .rows(
            row -> {
              int index = Elements.of(row, 0).indexOf(row, 1, 0);
              if (index < 0) {
                row.setNull();
              } else {
                row.setLong(index + 1);
              }
            });
    section
        .define(
            "list_has_any array_has_any &&(T[] left, T[] right) -> BOOLEAN",
            "Whether the lists share a value.")
        .safe()
        .rows(
            row ->
                row.setBoolean(
                    new SortedElements(Elements.of(row, 0), row.heap())
                            .countCommon(Elements.of(row, 1))
                        > 0));
    section
        .define(
            "@> list_has_all array_has_all(T[] left, T[] right) -> BOOLEAN",
            "Whether the left has every element of the right. NULL is in no list.")
        .safe()
        .rows(row -> row.setBoolean(hasAll(row, 0, 1)));
    section
        .define(
            "<@(T[] left, T[] right) -> BOOLEAN",
            "Whether the right has every element of the left.")
        .safe()
        .rows(row -> row.setBoolean(hasAll(row, 1, 0)));
  }

  private static boolean hasAll(Row row, int list, int part) {
    Elements wanted = Elements.of(row, part);
    return new SortedElements(Elements.of(row, list), row.heap()).countCommon(wanted)
        == wanted.size();
  }

  private static void defineSummaries(FunctionSection section) {
    section
        .define("list_min(T[] list) -> T", "The smallest element that is not NULL.")
        .safe()
        .rows(row -> extreme(row, -1));
    section
        .define("list_max(T[] list) -> T", "The largest element that is not NULL.")
        .safe()
        .rows(row -> extreme(row, 1));
    section
        .define("list_sum(HUGEINT[] list) -> HUGEINT", "The sum of the elements that are not NULL.")
        .rows(row -> sum(row, false));
    section
        .define("list_sum(DECIMAL[] list) -> DECIMAL", "The sum of the elements that are not NULL.")
        .returning(
            types ->
                new DecimalType(
                    DecimalType.MAX_PRECISION,
                    ExactNumbers.scale(types.getFirst().children().getFirst())))
        .rows(row -> sum(row, false));
    section
        .define("list_sum(DOUBLE[] list) -> DOUBLE", "The sum of the elements that are not NULL.")
        .rows(row -> sum(row, false));
    section
        .define("list_avg(HUGEINT[] list) -> DOUBLE", "The mean of the elements that are not NULL.")
        .typed((signature, _) -> signature.taking(new ListType(ScalarType.DOUBLE)))
        .rows(row -> sum(row, true));
    section
        .define(
            "list_avg(DECIMAL[] list) -> DECIMAL", "The mean of the elements that are not NULL.")
        .returning(
            types -> DecimalRules.average((DecimalType) types.getFirst().children().getFirst()))
        .rows(row -> sum(row, true));
    section
        .define("list_avg(DOUBLE[] list) -> DOUBLE", "The mean of the elements that are not NULL.")
        .rows(row -> sum(row, true));
    section
        .define(
            "array_to_string list_to_string(AS_TEXT[] list, VARCHAR separator, VARCHAR null_text?) -> VARCHAR",
            "Joins the elements. NULLs are left out unless they are given a text.")
        .kernel(ListQueries::joiner);
  }

  private static void extreme(Row row, int direction) {
    Elements list = Elements.of(row, 0);
    int best = -1;
    for (int i = 0; i < list.size(); i++) {
      if (!list.isNull(i)
          && (best < 0 || Integer.signum(list.compare(i, list, best)) == direction)) {
        best = i;
      }
    }
    list.copy(best, row.results());
  }

  private static void sum(Row row, boolean mean) {
    Elements list = Elements.of(row, 0);
    boolean isFloating = list.column().layout() == Layout.DOUBLE;
    Int128 exact = new Int128();
    Int128 element = new Int128();
    double floating = 0;
    int count = 0;
    for (int slot = list.offset(); slot < list.offset() + list.size(); slot++) {
      if (list.column().isNull(slot)) {
        continue;
      }
      count++;
      if (isFloating) {
        floating += Slots.getDouble(list.column().values(), slot);
      } else {
        exact.add(element.load(list.column(), slot));
      }
    }
    if (count == 0) {
      row.setNull();
    } else if (isFloating) {
      row.setDouble(mean ? floating / count : floating);
    } else if (mean) {
      int digits =
          ExactNumbers.scale(row.context().type()) - ExactNumbers.scale(list.column().type());
      row.setExact(new WideDivision().shiftAndDivide(exact, digits, element.set(count)));
    } else {
      row.setExact(exact);
    }
  }

  private static Kernel joiner(KernelContext context) {
    Bytes element = context.newText();
    return new RowKernel(
        row -> {
          Elements list = Elements.of(row, 0);
          Bytes separator = row.text(1);
          Bytes result = row.buffer();
          for (int i = 0; i < list.size(); i++) {
            if (!list.isNull(i) || row.count() > 2) {
              result
                  .append(separator)
                  .append(
                      list.isNull(i)
                          ? row.text(2)
                          : element.load(list.column(), list.offset() + i));
            }
          }
          row.setText(result, Math.min(separator.length(), result.length()), result.length());
        });
  }
}
