package dev.tarn.exec.aggregate.state;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The strings of a group, joined. Each but the first comes after its row's separator, or after a
 * comma if there is no second argument.
 */
public final class JoinedStrings extends Holistic {
  private static final long MAX_BYTES = 1 << 30;

  private final boolean hasSeparators;

  public JoinedStrings(List<Type> arguments) {
    super(arguments, arguments.size() == 1 ? StateKind.ALL_ARGUMENTS : 1, arguments.getFirst());
    hasSeparators = arguments.size() > 1;
  }

  @Override
  GroupReader open(
      CollectedRows rows, States states, AggregateWorkspace workspace, Allocator memory) {
    Column separators =
        hasSeparators
            ? rows.column(1)
            : Values.column(ScalarType.VARCHAR, List.of(","), memory).repeat(rows.size());
    Text text = new Text(memory);
    return (group, results) -> {
      text.length = 0;
      for (int row = rows.start(group); row < rows.end(group); row++) {
        memory.checkCancelledAt(row);
        if (row > rows.start(group) && !separators.isNull(row)) {
          text.append(separators, separators.slot(row));
        }
        text.append(rows.column(0), row);
      }
      results.appendBytes(text.bytes, 0, (int) text.length);
    };
  }

  private static final class Text {
    private final Allocator memory;
    private MemorySegment bytes;
    private long length;

    Text(Allocator memory) {
      this.memory = memory;
      bytes = memory.allocate(Views.SLACK);
    }

    void append(Column strings, int slot) {
      MemorySegment views = strings.values();
      int more = Views.length(views, slot);
      if (length + more > MAX_BYTES) {
        throw new TarnException(SqlState.LIMIT_EXCEEDED, "string_agg would give more than 1 GB");
      }
      bytes = memory.ensure(bytes, length + more, length);
      MemorySegment data = Views.data(views, strings.buffers(), slot);
      MemorySegment.copy(data, Views.offset(views, slot), bytes, length, more);
      length += more;
    }
  }
}
