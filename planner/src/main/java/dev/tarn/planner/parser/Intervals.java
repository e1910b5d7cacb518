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
  private static final Pattern NUMBER = Pattern.compile("\\s*[-+]?\\d*\\.?\\d+\\s*");

  private Intervals() {}

  static boolean isUnit(Token token) {
    return token.kind == Grammar.IDENTIFIER && UNIT.matcher(token.image).matches();
  }

  /** {@code INTERVAL amount [unit [TO last]]}. */
  static SqlNode of(
      SqlNode amount, @Nullable String unit, @Nullable String last, SqlParserPos position) {
    if (unit == null) {
      return cast(amount, position);
    }
    if (!(amount instanceof SqlCharStringLiteral || amount instanceof SqlNumericLiteral)) {
      return Nodes.operation("*", position, cast("1 " + unit, position), amount);
    }
    String text =
        amount instanceof SqlCharStringLiteral literal
            ? literal.getValueAs(String.class)
            : ((SqlNumericLiteral) amount).getValueAs(BigDecimal.class).toString();
    if (NUMBER.matcher(text).matches()) {
      return cast(text + " " + Objects.requireNonNullElse(last, unit), position);
    }
    // Without this, the text "1:30" would be hours and minutes.
    boolean lacksHours = unit.startsWith("minute") && last != null && text.matches("[^:]*:[^:]*");
    return cast(
        lacksHours ? text.strip().replaceFirst("^(?<sign>[-+]?)", "${sign}0:") : text, position);
  }

  private static SqlNode cast(String text, SqlParserPos position) {
    return cast(Nodes.text(text, position), position);
  }

  private static SqlNode cast(SqlNode text, SqlParserPos position) {
    return Nodes.of(new ExpressionSyntax.Cast(text, ScalarType.INTERVAL, false), position);
  }
}
