package dev.tarn.exec.function;

import static dev.tarn.api.type.ScalarType.BIGINT;
import static dev.tarn.api.type.ScalarType.BINARY;
import static dev.tarn.api.type.ScalarType.BOOLEAN;
import static dev.tarn.api.type.ScalarType.DATE;
import static dev.tarn.api.type.ScalarType.DOUBLE;
import static dev.tarn.api.type.ScalarType.HUGEINT;
import static dev.tarn.api.type.ScalarType.INTEGER;
import static dev.tarn.api.type.ScalarType.JSON;
import static dev.tarn.api.type.ScalarType.NULL;
import static dev.tarn.api.type.ScalarType.REAL;
import static dev.tarn.api.type.ScalarType.SMALLINT;
import static dev.tarn.api.type.ScalarType.TIME;
import static dev.tarn.api.type.ScalarType.TIMESTAMP;
import static dev.tarn.api.type.ScalarType.TIMESTAMPTZ;
import static dev.tarn.api.type.ScalarType.TIMESTAMPTZ_NS;
import static dev.tarn.api.type.ScalarType.TIMESTAMP_NS;
import static dev.tarn.api.type.ScalarType.TIME_NS;
import static dev.tarn.api.type.ScalarType.TINYINT;
import static dev.tarn.api.type.ScalarType.UUID;
import static dev.tarn.api.type.ScalarType.VARCHAR;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Which types convert to which, and the type in which two others meet. */
public final class TypeRules {
  /** Each type converts implicitly to those after it in its list. DECIMAL stands before REAL. */
  private static final List<List<Type>> LADDERS =
      List.of(
          List.of(
              TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT, new DecimalType(38, 0), REAL, DOUBLE),
          List.of(DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ, TIMESTAMPTZ_NS),
          List.of(TIME, TIME_NS),
          List.of(JSON, VARCHAR));

  private TypeRules() {}

  public static boolean isInteger(Type type) {
    return type instanceof ScalarType scalar && scalar.isInteger();
  }

  /** Whether this is an integer or a decimal. */
  public static boolean isExact(Type type) {
    return isInteger(type) || type instanceof DecimalType;
  }

  public static boolean isNumeric(Type type) {
    return isExact(type) || type == REAL || type == DOUBLE;
  }

  /** The decimal type that stands for an exact type in arithmetic. */
  public static DecimalType asDecimal(Type exact) {
    return switch (exact) {
      case DecimalType decimal -> decimal;
      case ScalarType scalar ->
          new DecimalType(
              switch (scalar) {
                case NULL, BOOLEAN -> 1;
                case TINYINT -> 3;
                case SMALLINT -> 5;
                case INTEGER -> 10;
                case BIGINT -> 19;
                default -> DecimalType.MAX_PRECISION;
              },
              0);
      default -> throw new IllegalArgumentException(exact + " is not a number");
    };
  }

  /** The narrowest type that both convert to implicitly. */
  public static Optional<Type> common(Type left, Type right) {
    if (left.equals(right) || right == NULL) {
      return Optional.of(left);
    }
    if (left == NULL) {
      return Optional.of(right);
    }
    if (left.isNested() || right.isNested()) {
      return commonNested(left, right);
    }
    if (isExact(left) && isExact(right) && !(isInteger(left) && isInteger(right))) {
      return Optional.of(commonDecimal(asDecimal(left), asDecimal(right), 0));
    }
    if ((left == TIMESTAMP_NS && right == TIMESTAMPTZ)
        || (left == TIMESTAMPTZ && right == TIMESTAMP_NS)) {
      return Optional.of(TIMESTAMPTZ_NS);
    }
    return steps(left, right) > 0
        ? Optional.of(right)
        : steps(right, left) > 0 ? Optional.of(left) : Optional.empty();
  }

  /** The common type of values, in which quoted literals take the type of the others. */
  public static Optional<Type> common(List<Argument> arguments) {
    Optional<Type> common = Optional.of(NULL);
    for (Argument argument : arguments) {
      if (!argument.isUntyped()) {
        common = common.flatMap(type -> common(type, argument.type()));
      }
    }
    boolean hasText = arguments.stream().anyMatch(Argument::isUntyped);
    return common.map(type -> type == NULL && hasText ? VARCHAR : type);
  }

  /** The decimal with the digits of both on each side of the point, and {@code carry} more. */
  static DecimalType commonDecimal(DecimalType left, DecimalType right, int carry) {
    int scale = Math.max(left.scale(), right.scale());
    int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
    return new DecimalType(Math.min(whole + scale + carry, DecimalType.MAX_PRECISION), scale);
  }

  private static Optional<Type> commonNested(Type left, Type right) {
    if (!haveSameShape(left, right)) {
      return Optional.empty();
    }
    List<Type> children = new ArrayList<>();
    int[] sources = sourceChildren(right, left);
    for (int i = 0; i < sources.length; i++) {
      common(left.children().get(i), right.children().get(sources[i])).ifPresent(children::add);
    }
    return children.size() == left.children().size()
        ? Optional.of(withChildren(left, children))
        : Optional.empty();
  }

  /**
   * For each child of {@code to}, the child of {@code from} that it is made of. Two structs that
   * have the same field names match by name, and all else matches by position.
   */
  public static int[] sourceChildren(Type from, Type to) {
    if (from instanceof StructType source && to instanceof StructType target) {
      Map<String, Integer> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (int i = 0; i < source.fields().size(); i++) {
        places.put(source.fields().get(i).name(), i);
      }
      int[] named =
          target.fields().stream()
              .mapToInt(field -> places.getOrDefault(field.name(), -1))
              .toArray();
      if (IntStream.of(named).filter(place -> place >= 0).distinct().count() == named.length) {
        return named;
      }
    }
    return IntStream.range(0, to.children().size()).toArray();
  }

  private static Type withChildren(Type nested, List<Type> children) {
    return switch (nested) {
      case StructType struct ->
          new StructType(
              IntStream.range(0, children.size())
                  .mapToObj(i -> new Field(struct.fields().get(i).name(), children.get(i)))
                  .toList());
      case MapType _ -> {
        List<Type> entry = children.getFirst().children();
        yield new MapType(entry.getFirst(), entry.getLast());
      }
      default -> new ListType(children.getFirst());
    };
  }

  private static boolean haveSameShape(Type left, Type right) {
    return left.isNested()
        && left.getClass() == right.getClass()
        && left.children().size() == right.children().size();
  }

  /** Whether a value converts without a written cast. */
  public static boolean isImplicit(Type from, Type to) {
    return implicitCost(from, to) >= 0;
  }

  /** How far an implicit conversion goes, or -1 if there is none. */
  static int implicitCost(Type from, Type to) {
    if (from.equals(to)) {
      return 0;
    }
    if (from == NULL || (from instanceof DecimalType && to instanceof DecimalType)) {
      return 1;
    }
    if (from.isNested() || to.isNested()) {
      return common(from, to).isPresent() && convertsChildren(from, to, true) ? 1 : -1;
    }
    int steps = steps(from, to);
    return steps > 0 ? steps : -1;
  }

  /** Whether CAST accepts the two types. */
  public static boolean isExplicit(Type from, Type to) {
    if (from.equals(to) || from == NULL || isText(from) || isText(to)) {
      return true;
    }
    if (from.isNested() || to.isNested()) {
      return haveSameShape(from, to) && convertsChildren(from, to, false);
    }
    boolean numbers = (isNumeric(from) || from == BOOLEAN) && (isNumeric(to) || to == BOOLEAN);
    boolean timeOfDay = steps(DATE, from) > 0 && (to == TIME || to == TIME_NS);
    boolean bytes = (from == UUID && to == BINARY) || (from == BINARY && to == UUID);
    return numbers || timeOfDay || bytes || steps(from, to) != 0;
  }

  /** Whether both types are exact, and the second has every value of the first. */
  public static boolean holdsExactly(Type from, Type to) {
    if (isInteger(from) && isInteger(to)) {
      return steps(from, to) >= 0;
    }
    return isExact(from)
        && from != HUGEINT
        && to instanceof DecimalType
        && asDecimal(from).scale() <= asDecimal(to).scale()
        && asDecimal(from).precision() - asDecimal(from).scale()
            <= asDecimal(to).precision() - asDecimal(to).scale();
  }

  /** Whether a cast is known to raise no error. */
  public static boolean alwaysConverts(Type from, Type to) {
    return from.equals(to)
        || from == NULL
        || (to == VARCHAR && !from.isNested())
        || (isNumeric(from) && (to == DOUBLE || to == BOOLEAN))
        || (isExact(from) && to == REAL)
        || (from == BOOLEAN && isInteger(to))
        || (from == TIMESTAMP && to == DATE)
        || holdsExactly(from, to);
  }

  private static boolean isText(Type type) {
    return type == VARCHAR || type == JSON;
  }

  private static boolean convertsChildren(Type from, Type to, boolean implicitly) {
    int[] sources = sourceChildren(from, to);
    return IntStream.range(0, sources.length)
        .allMatch(
            i ->
                implicitly
                    ? isImplicit(from.children().get(sources[i]), to.children().get(i))
                    : isExplicit(from.children().get(sources[i]), to.children().get(i)));
  }

  /** How far up its ladder {@code to} is from {@code from}, or 0 if they share none. */
  private static int steps(Type from, Type to) {
    for (List<Type> ladder : LADDERS) {
      int start = ladder.indexOf(rung(from));
      int end = ladder.indexOf(rung(to));
      if (start >= 0 && end >= 0) {
        return end - start;
      }
    }
    return 0;
  }

  private static Type rung(Type type) {
    return type instanceof DecimalType ? new DecimalType(38, 0) : type;
  }
}
