package dev.tarn.exec.kernel.cast;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.exec.kernel.Frame;
import dev.tarn.exec.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;

/** Casts a list, map or struct by casting its children. */
final class NestedCast implements Kernel {
  private final ColumnBuilder compact;
  private final int[] sources;
  private final List<Frame> frames = new ArrayList<>();
  private final List<Kernel> kernels = new ArrayList<>();

  NestedCast(Type from, Frame frame) {
    compact = new ColumnBuilder(from, frame.memory());
    sources = TypeRules.sourceChildren(from, frame.type());
    for (int i = 0; i < sources.length; i++) {
      frames.add(frame.nested(frame.type().children().get(i)));
      kernels.add(Casts.kernel(from.children().get(sources[i]), frames.getLast()));
    }
  }

  @Override
  public Column apply(Frame frame) {
    // The copy drops the elements that no row uses, which must not raise errors.
    compact.clear();
    compact.appendAll(frame.argument(0));
    Column source = compact.build();
    List<Column> children = new ArrayList<>();
    for (int i = 0; i < kernels.size(); i++) {
      Column child = source.children().get(sources[i]);
      children.add(kernels.get(i).apply(frames.get(i).bind(child.size(), child)));
    }
    return Column.nested(frame.type(), frame.size(), source.values(), source.validity(), children);
  }
}
