package dev.tarn.planner.binder.scope;

import dev.tarn.api.type.Type;
import org.jspecify.annotations.Nullable;

/** The value of a parameter, as {@link dev.tarn.api.column.Values} describes it. */
public record Parameter(Type type, @Nullable Object value, @Nullable Parameter withZone) {
  /** A value that has no second form for a place that calls for a TIMESTAMPTZ. */
  public Parameter(Type type, @Nullable Object value) {
    this(type, value, null);
  }
}
