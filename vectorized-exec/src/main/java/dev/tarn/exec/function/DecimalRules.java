package dev.tarn.exec.function;

import static dev.tarn.api.type.DecimalType.MAX_PRECISION;
import static dev.tarn.exec.kernel.ExactNumbers.UNSIZED_DECIMAL;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types of the results of arithmetic on decimals.
 *
 * <p>A type is fixed before any value is seen, and has at most 38 digits. Where the operands' types
 * call for more, the result gives up digits after the point, but only down to a minimum: types such
 * as that of a sum declare far more whole digits than their values have, and making room for all of
 * those would round away the cents. A value that then does not fit is an error.
 */
public final class DecimalRules {
  /** The digits after the point that results keep as a rule. It leaves 18 before the point. */
  private static final int USUAL_SCALE = 20;

  /** A product that needs no more digits after the point than this is never rounded. */
  private static final int EXACT_PRODUCT_SCALE = 18;

  /** The lowest scale of a rounded result. It leaves 25 digits before the point. */
  private static final int MIN_SCALE = 13;

  /** The whole digits of a small constant factor, such as the 100 of a percentage. */
  private static final int SMALL_FACTOR_DIGITS = 3;

  /** The significant digits that PostgreSQL gives a quotient. */
  private static final int QUOTIENT_DIGITS = 16;

  /** The whole digits that a quotient leaves unused, so that a sum of quotients has room. */
  private static final int SUM_DIGITS = 6;

  /**
   * What is known of the size of a number: from its value if it is a literal, or else its type.
   *
   * @param above every value is below ten to this power
   * @param atLeast every value but zero is at least ten to this power
   */
  private record Size(int above, int atLeast, int scale, @Nullable BigDecimal literal) {
    static Size of(Argument argument) {
      DecimalType type = TypeRules.asDecimal(argument.type());
      BigDecimal literal =
          switch (argument.literal()) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Long integer -> BigDecimal.valueOf(integer);
            case null, default -> null;
          };
      if (literal == null) {
        return new Size(type.precision() - type.scale(), -type.scale(), type.scale(), null);
      }
      int above = literal.signum() == 0 ? 0 : literal.precision() - literal.scale();
      return new Size(above, above - 1, type.scale(), literal);
    }

    int wholeDigits() {
      return Math.max(above, 0);
    }

    boolean isLiteral() {
      return literal != null;
    }

    boolean isSmallFactor() {
      return isLiteral() && above <= SMALL_FACTOR_DIGITS;
    }

    /** Whether the type has all 38 digits, and so says little about the size of its values. */
    boolean isWidest() {
      return above + scale >= MAX_PRECISION;
    }
  }

  private DecimalRules() {}

  /**
   * The type with as many digits as either type has, on each side of the point. It never lowers the
   * scale, so if more than 38 digits are needed, it has too few before the point.
   */
  static DecimalType aligned(DecimalType left, DecimalType right) {
    return capped(
        Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()));
  }

  /** The common type of exact numbers, as in CASE and UNION. */
  static DecimalType common(List<Argument> numbers) {
    return common(numbers, 0);
  }

  /** The type of a sum or a difference. */
  static DecimalType sum(List<Argument> operands) {
    return common(operands, 1);
  }

  private static DecimalType common(List<Argument> numbers, int carry) {
    int declaredWhole = 0;
    int possibleWhole = 0;
    int certainWhole = 0;
    int scale = 0;
    for (Argument number : numbers) {
      Size size = Size.of(number);
      declaredWhole = Math.max(declaredWhole, wholeDigits(TypeRules.asDecimal(number.type())));
      possibleWhole = Math.max(possibleWhole, size.wholeDigits());
      certainWhole = Math.max(certainWhole, size.isLiteral() ? size.wholeDigits() : 0);
      scale = Math.max(scale, size.scale());
    }
    int least = Math.min(USUAL_SCALE, roomAfter(certainWhole));
    return capped(declaredWhole + carry, reduced(scale, possibleWhole, least));
  }

  static DecimalType product(Argument left, Argument right) {
    Size first = Size.of(left);
    Size second = Size.of(right);
    int least = minProductScale(first, second);
    int scale =
        reduced(first.scale() + second.scale(), first.wholeDigits() + second.wholeDigits(), least);
    int precision =
        TypeRules.asDecimal(left.type()).precision()
            + TypeRules.asDecimal(right.type()).precision();
    return new DecimalType(Math.min(precision, MAX_PRECISION), scale);
  }

  /** The scale that a product keeps even if its whole digits might then not fit. */
  private static int minProductScale(Size first, Size second) {
    if (first.isLiteral() && second.isLiteral()) {
      return 0;
    }
    int exact = first.scale() + second.scale();
    boolean hasSmallFactor = first.isSmallFactor() || second.isSmallFactor();
    if (exact <= (hasSmallFactor ? USUAL_SCALE : EXACT_PRODUCT_SCALE)) {
      return exact;
    }
    if (Math.min(first.scale(), second.scale()) >= USUAL_SCALE) {
      // Both are quotients, means or numerics without a size. Such a product needs room for the
      // square of an amount. The widest quotients are mostly shares, which need the scale more.
      return first.isWidest() || second.isWidest() ? QUOTIENT_DIGITS : MIN_SCALE;
    }
    return Math.clamp(
        Math.max(first.scale(), second.scale()), QUOTIENT_DIGITS, EXACT_PRODUCT_SCALE);
  }

  static DecimalType quotient(Argument left, Argument right) {
    Size dividend = Size.of(left);
    Size divisor = Size.of(right);
    int whole = quotientDigits(dividend, divisor);
    int inputScale = Math.max(dividend.scale(), divisor.scale());
    // This many digits after the point give even the smallest quotient its significant digits.
    int wanted = Math.max(inputScale, QUOTIENT_DIGITS - 1 + divisor.above() - dividend.atLeast());
    int scale;
    if (dividend.isLiteral() && divisor.isLiteral()) {
      scale = Math.min(Math.max(wanted, USUAL_SCALE), roomAfter(whole));
    } else if (roomAfter(whole) < (dividend.scale() < MIN_SCALE ? QUOTIENT_DIGITS : MIN_SCALE)) {
      // No useful scale rules out an overflow, so the types say nothing about the values.
      scale = USUAL_SCALE;
    } else {
      scale = quotientScale(whole, inputScale, wanted);
    }
    Integer added = digitsAddedByDividing(divisor.literal());
    if (added != null) {
      int exact = Math.max(inputScale, dividend.scale() + added);
      // A literal dividend has a known size, which the scale already leaves room for.
      scale = Math.min(dividend.isLiteral() ? scale : Math.max(scale, USUAL_SCALE), exact);
    }
    return capped(whole, scale);
  }

  /** The type of the mean of decimals. */
  public static DecimalType average(DecimalType type) {
    int whole = wholeDigits(type);
    int scale = quotientScale(whole, type.scale(), type.scale() + QUOTIENT_DIGITS);
    return capped(whole, Math.max(scale, QUOTIENT_DIGITS));
  }

  /** The type of the value halfway between two decimals, which is the type of {@code x / 2}. */
  public static DecimalType midpoint(DecimalType type) {
    return quotient(Argument.of(type), Argument.literal(ScalarType.INTEGER, 2L));
  }

  /**
   * The type of a table's column that starts with values of a type, and can later get any number.
   * It is that of {@code numeric} without a size, unless the first values need more digits.
   */
  public static DecimalType forAnyNumber(DecimalType type) {
    int whole = wholeDigits(type);
    if (whole <= wholeDigits(UNSIZED_DECIMAL) && type.scale() <= UNSIZED_DECIMAL.scale()) {
      return UNSIZED_DECIMAL;
    }
    int scale = Math.max(type.scale(), reduced(USUAL_SCALE, whole, QUOTIENT_DIGITS));
    return new DecimalType(MAX_PRECISION, scale);
  }

  /**
   * The next type to try for a column of a recursion, given the type that the step computes from
   * it. The first change takes all 38 digits and the step's scale. If the step still adds digits
   * after the point, it does so in every round, and the second change takes the usual scale.
   */
  public static DecimalType forRecursion(DecimalType column, Type step) {
    if (!TypeRules.isNumeric(step)) {
      return column;
    }
    DecimalType given = TypeRules.isExact(step) ? TypeRules.asDecimal(step) : UNSIZED_DECIMAL;
    if (given.scale() <= column.scale()) {
      return wholeDigits(given) <= wholeDigits(column)
          ? column
          : new DecimalType(MAX_PRECISION, column.scale());
    }
    int scale =
        column.precision() < MAX_PRECISION ? Math.min(given.scale(), USUAL_SCALE) : USUAL_SCALE;
    return new DecimalType(MAX_PRECISION, Math.max(scale, column.scale()));
  }

  /** Whether a type has as many digits after the point as quotients and their products have. */
  public static boolean hasQuotientScale(DecimalType type) {
    return type.scale() >= MIN_SCALE;
  }

  /** Whether a division is by a literal other than zero, and its type holds every quotient. */
  static boolean holdsEveryQuotient(Argument left, Argument right, DecimalType result) {
    Size divisor = Size.of(right);
    BigDecimal literal = divisor.literal();
    return literal != null
        && literal.signum() != 0
        && quotientDigits(Size.of(left), divisor) <= wholeDigits(result);
  }

  private static int quotientDigits(Size dividend, Size divisor) {
    return Math.max(dividend.above() - divisor.atLeast(), 0);
  }

  private static int quotientScale(int whole, int inputScale, int wanted) {
    int usual = Math.min(Math.max(USUAL_SCALE, inputScale), roomAfter(whole));
    int finer = Math.min(wanted, roomAfter(whole + SUM_DIGITS));
    return Math.max(Math.max(usual, finer), Math.min(inputScale, USUAL_SCALE));
  }

  /**
   * How many more digits after the point make every quotient by a literal exact, such as 2 for 4 or
   * 100. Null if no number of digits does, as for 3.
   */
  private static @Nullable Integer digitsAddedByDividing(@Nullable BigDecimal divisor) {
    if (divisor == null) {
      return null;
    }
    try {
      return BigDecimal.ONE.divide(divisor).stripTrailingZeros().scale();
    } catch (ArithmeticException _) {
      return null;
    }
  }

  /** A scale, lowered as far as some whole digits need, but not below {@code least}. */
  private static int reduced(int scale, int whole, int least) {
    return Math.min(scale, Math.max(roomAfter(whole), least));
  }

  private static int roomAfter(int wholeDigits) {
    return Math.max(MAX_PRECISION - wholeDigits, 0);
  }

  /** The type with another scale, and as many of its whole digits as fit. */
  static DecimalType withScale(DecimalType type, int scale) {
    // Rounding can carry into one more whole digit.
    return scale < type.scale()
        ? new DecimalType(MAX_PRECISION, scale)
        : capped(wholeDigits(type), scale);
  }

  private static DecimalType capped(int whole, int scale) {
    return new DecimalType(Math.clamp((long) whole + scale, 1, MAX_PRECISION), scale);
  }

  private static int wholeDigits(DecimalType type) {
    return type.precision() - type.scale();
  }
}
