package dev.tarn.planner.binder;

import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Rex;
import java.util.List;

/** A call that gives many values for one row. */
sealed interface Generator {
  /** The type of the values. */
  Type type();

  List<Rex> arguments();

  /** The elements of a list, or the entries of a map. */
  record Elements(Rex list) implements Generator {
    @Override
    public Type type() {
      return list.type().children().getFirst();
    }

    @Override
    public List<Rex> arguments() {
      return List.of(list);
    }
  }

  /** The values from a start to a stop by a step. */
  record Steps(List<Rex> arguments, boolean includesStop) implements Generator {
    @Override
    public Type type() {
      return arguments.getFirst().type();
    }
  }
}
