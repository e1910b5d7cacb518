package dev.tarn.planner.logical;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A constant, whose value is an object as {@link dev.tarn.api.column.Values} describes it. */
public final class Literal extends Rex {
  public static final Literal TRUE = new Literal(ScalarType.BOOLEAN, true);
  public static final Literal FALSE = new Literal(ScalarType.BOOLEAN, false);

  private final @Nullable Object value;

  public Literal(Type type, @Nullable Object value) {
    super(type);
    this.value = value;
  }

  public static Literal nullOf(Type type) {
    return new Literal(type, null);
  }

  public static Literal bigint(long value) {
    return new Literal(ScalarType.BIGINT, value);
  }

  public @Nullable Object value() {
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Literal literal
        && type().equals(literal.type())
        && Objects.deepEquals(value, literal.value);
  }

  @Override
  public int hashCode() {
    return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return String.valueOf(value);
  }
}
