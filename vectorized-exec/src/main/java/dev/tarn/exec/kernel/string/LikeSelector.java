package dev.tarn.exec.kernel.string;

import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.Selector;
import dev.tarn.runtime.memory.HeapCharge;
import dev.tarn.runtime.memory.HeapSize;
import java.lang.foreign.MemorySegment;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Matches text against a pattern, which is parsed again only when it changes. */
public final class LikeSelector implements Selector {
  private static final long COPIES = 8;

  private final BiFunction<Bytes, Bytes, LikePattern> parser;
  private final TextCursor cursor;
  private final HeapCharge heap;
  private final Bytes source;
  private final Bytes escape;
  private final Bytes parsedSource = new Bytes();
  private final Bytes parsedEscape = new Bytes();
  private @Nullable LikePattern pattern;

  /** The parser is given the second argument, and the third or else a backslash. */
  public LikeSelector(BiFunction<Bytes, Bytes, LikePattern> parser, Allocator memory) {
    this.parser = parser;
    cursor = new TextCursor(memory);
    heap = new HeapCharge(memory);
    source = new Bytes(heap);
    escape = new Bytes(heap).append("\\");
  }

  /** ILIKE, which is LIKE on text and a pattern in lower case. */
  public static Selector ignoringCase(KernelContext context) {
    Kernel lower = new RowKernel(row -> row.setText(Strings.lower(row.text(0), row.buffer())));
    KernelContext lowering = context.nested(ScalarType.VARCHAR);
    LikeSelector like =
        new LikeSelector(
            (text, escape) ->
                LikePattern.parse(
                    Strings.lower(text, new Bytes()), Strings.lower(escape, new Bytes())),
            context.memory());
    return (call, selected) ->
        like.select(call, lower.apply(lowering.bind(call.size(), call.argument(0))), selected);
  }

  @Override
  public int select(KernelContext context, int[] selected) {
    return select(context, context.flat(0), selected);
  }

  private int select(KernelContext context, Column text, int[] selected) {
    boolean fixed =
        context.argument(1).isConstant()
            && context.argument(context.argumentCount() - 1).isConstant();
    int count = 0;
    for (int row = 0; row < context.size(); row++) {
      if (context.isValid(row)) {
        count =
            select(
                patternOf(context, row),
                text,
                row,
                fixed ? context.size() : row + 1,
                selected,
                count);
        if (fixed) {
          break;
        }
      }
    }
    return count;
  }

  private int select(LikePattern like, Column text, int from, int to, int[] selected, int before) {
    MemorySegment views = text.values();
    MemorySegment[] buffers = text.buffers();
    int count = before;
    for (int row = from; row < to; row++) {
      MemorySegment data = cursor.moveTo(views, buffers, row);
      selected[count] = row;
      count += like.matches(data, cursor.start(), cursor.end()) ? 1 : 0;
    }
    return count;
  }

  private LikePattern patternOf(KernelContext context, int row) {
    source.load(context.argument(1), row);
    if (context.argumentCount() > 2) {
      escape.load(context.argument(2), row);
    }
    if (pattern == null || !source.sameAs(parsedSource) || !escape.sameAs(parsedEscape)) {
      heap.addBriefly(
          (COPIES * (source.length() + escape.length())) + HeapSize.pattern(source.count("%")));
      pattern = parser.apply(source, escape);
      parsedSource.clear().append(source);
      parsedEscape.clear().append(escape);
    }
    return pattern;
  }
}
