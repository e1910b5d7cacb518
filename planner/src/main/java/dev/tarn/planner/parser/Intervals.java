package dev.tarn.planner.parser;

import dev.tarn.api.type.ScalarType;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Turns each way of writing an interval into a cast of text, or a multiple of one. */
final class Intervals {
  private static final Pattern UNIT =
      Pattern.compile(
          "(?i)(decade|year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?"
              + "|centur(y|ies)|millenni(um|a)");
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(^|\\s)[-+]?(\\d++\\.?\\d*+|\\.\\d++)$");

  private Intervals() {}

  static boolean isUnit(Token token) {
    return token.kind == Grammar.IDENTIFIER && UNIT.matcher(token.image).matches();
  }

  /**
   * {@code INTERVAL amount [unit [TO last]]}. What is below the last unit is dropped, except for
   * the fraction of a second.
   *
   * @param digits the number in parentheses after the last unit, if it has one
   */
  static SqlNode of(
      SqlNode amount,
      @Nullable String unit,
      @Nullable String last,
      @Nullable String digits,
      SqlParserPos position) {
    if (unit == null) {
      return cast(amount, position);
    }
    String least = Objects.requireNonNullElse(last, unit);
    boolean keepsFraction = least.contains("second");
    String text =
        switch (amount) {
          case SqlCharStringLiteral literal -> literal.getValueAs(String.class).strip();
          case SqlNumericLiteral number -> number.getValueAs(BigDecimal.class).toString();
          default -> null;
        };
    if (keepsFraction && digits != null && !fitsDigits(text, digits)) {
      throw SyntaxErrors.unsupported("Rounding an interval to fewer digits of a second", position);
    }
    if (text == null) {
      SqlNode count = keepsFraction ? amount : Nodes.operation("trunc", position, amount);
      return Nodes.operation("*", position, cast("1 " + unit, position), count);
    }
    // Without this, the text "1:30" would be hours and minutes.
    boolean lacksHours = unit.startsWith("minute") && last != null && text.matches("[^:]*:[^:]*");
    SqlNode value =
        cast(
            lacksHours
                ? text.replaceFirst("(?<!\\d)(?<minutes>\\d++):", "0:${minutes}:")
                : ENDS_IN_NUMBER.matcher(text).find() ? text + " " + least : text,
            position);
    return keepsFraction || text.matches("[-+]?\\d+")
        ? value
        : Nodes.operation("date_trunc", position, Nodes.text(least, position), value);
  }

  private static boolean fitsDigits(@Nullable String text, String digits) {
    return !digits.matches("[0-5]")
        || (text != null && !Pattern.compile("\\.\\d{" + digits + "}\\d").matcher(text).find());
  }

  private static SqlNode cast(String text, SqlParserPos position) {
    return cast(Nodes.text(text, position), position);
  }

  private static SqlNode cast(SqlNode text, SqlParserPos position) {
    return Nodes.of(new ExpressionSyntax.Cast(text, ScalarType.INTERVAL, false), position);
  }
}
