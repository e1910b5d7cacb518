package dev.tarn.engine.random;

import java.util.List;
import java.util.stream.Stream;

/**
 * The values that an expression can name.
 *
 * @param outer those of enclosing queries
 */
record Scope(List<Value> own, List<Value> outer) {
  static final Scope EMPTY = new Scope(List.of(), List.of());

  /** A column, or the text of an aggregate. */
  record Value(String sql, Kind kind, boolean isColumn) {
    static Value column(String sql, Kind kind) {
      return new Value(sql, kind, true);
    }
  }

  Scope with(List<Value> values) {
    return new Scope(Stream.concat(own.stream(), values.stream()).toList(), outer);
  }

  /** The scope in which a subquery starts. */
  Scope inner() {
    return new Scope(
        List.of(), Stream.concat(own.stream().filter(Value::isColumn), outer.stream()).toList());
  }

  Scope uncorrelated() {
    return new Scope(own, List.of());
  }

  /** A value of a kind, or a literal if there is none. */
  String pick(Kind kind, Dice dice) {
    List<Value> values = (!outer.isEmpty() && dice.oneIn(3)) ? outer : own;
    List<String> matching =
        values.stream().filter(value -> value.kind == kind).map(Value::sql).toList();
    return dice.pick(matching.isEmpty() ? kind.literals() : matching);
  }
}
