package dev.tarn.planner.binder.scope;

import dev.tarn.planner.logical.Rex;
import org.jspecify.annotations.Nullable;

/** One bound output of a select list. Its names mean the same as in {@link NamedColumn}. */
public record SelectItem(String name, @Nullable String otherName, Rex expression) {
  public static SelectItem of(NamedColumn column) {
    return new SelectItem(column.name(), column.otherName(), column.variable());
  }
}
