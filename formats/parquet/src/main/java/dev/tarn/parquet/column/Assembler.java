package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes the flat column of one field of a nested column, once the leaves have read their rows. */
@FunctionalInterface
public interface Assembler {
  /**
   * Makes the column.
   *
   * @param slots how many values the field must have, as its parent counts them
   */
  Column assemble(int slots);

  /** Assembles a struct. The levels of any leaf below it show which rows are NULL. */
  static Assembler struct(
      Type type, Node.Place place, LevelReader leaf, List<Assembler> fields, Allocator memory) {
    ColumnBuffer output = new ColumnBuffer(memory);
    return slots -> {
      MemorySegment validity = leaf.levels().validity(place, slots, output);
      List<Column> children = fields.stream().map(field -> field.assemble(slots)).toList();
      return Column.nested(type, slots, output.values(Layout.STRUCT, slots), validity, children);
    };
  }

  /** Assembles a list or a map. The levels of any leaf below it give the lengths and the NULLs. */
  static Assembler list(
      Type type, Node.Sequence node, LevelReader leaf, Assembler element, Allocator memory) {
    ColumnBuffer output = new ColumnBuffer(memory);
    return slots -> {
      MemorySegment validity = leaf.levels().validity(node.place(), slots, output);
      MemorySegment lists = output.values(Layout.LIST, slots);
      int elements = leaf.levels().lists(node.place(), node.element().place(), lists);
      return Column.nested(type, slots, lists, validity, List.of(element.assemble(elements)));
    };
  }

  /** The one value of a column, in every slot. */
  static Assembler constant(Column value, Allocator memory) {
    ColumnBuffer output = new ColumnBuffer(memory);
    return slots -> output.flatten(value.repeat(slots));
  }

  /**
   * Another field's values, converted by a cast that takes at most {@code batchSize} rows at a
   * time.
   */
  static Assembler cast(
      Assembler source, Type type, UnaryOperator<Column> cast, int batchSize, Allocator memory) {
    ColumnBuffer part = new ColumnBuffer(memory);
    ColumnBuilder output = new ColumnBuilder(type, memory);
    return slots -> {
      Column values = source.assemble(slots);
      output.clear();
      for (int from = 0; from < slots; from += batchSize) {
        int[] rows = IntStream.range(from, Math.min(slots, from + batchSize)).toArray();
        output.appendAll(cast.apply(part.gather(values, rows, rows.length)));
      }
      return output.build();
    };
  }
}
