package dev.tarn.exec.kernel.cast;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.nested.StructFields;
import java.util.ArrayList;
import java.util.List;

/** Casts a list, map or struct by casting its children. */
final class NestedCast implements Kernel {
  private final ColumnBuilder compact;
  private final int[] sources;
  private final List<KernelContext> contexts = new ArrayList<>();
  private final List<Kernel> kernels = new ArrayList<>();

  NestedCast(Type from, KernelContext context) {
    compact = new ColumnBuilder(from, context.memory());
    sources = StructFields.sources(from, context.type());
    List<Type> fromChildren = from.children();
    List<Type> toChildren = context.type().children();
    for (int i = 0; i < sources.length; i++) {
      contexts.add(context.nested(toChildren.get(i)));
      kernels.add(
          sources[i] == StructFields.ABSENT
              ? NestedCast::nulls
              : Casts.kernel(fromChildren.get(sources[i]), contexts.getLast()));
    }
  }

  @Override
  public Column apply(KernelContext context) {
    // The copy drops the elements that no row uses, which must not raise errors.
    compact.clear();
    compact.appendAll(context.argument(0));
    Column source = compact.build();
    List<Column> children = new ArrayList<>();
    for (int i = 0; i < kernels.size(); i++) {
      Column child = sources[i] == StructFields.ABSENT ? source : source.children().get(sources[i]);
      children.add(kernels.get(i).apply(contexts.get(i).bind(child.size(), child)));
    }
    return Column.nested(
        context.type(), context.size(), source.values(), source.validity(), children);
  }

  /** The values of a field that the source struct does not have. */
  private static Column nulls(KernelContext context) {
    ColumnBuilder nulls = context.builder();
    for (int row = 0; row < context.size(); row++) {
      nulls.appendNull();
    }
    return nulls.build();
  }
}
