package dev.tarn.planner.estimate;

import dev.tarn.api.type.ScalarType;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import java.util.Locale;
import java.util.Map;

/** How many values a part of a date, or a truncated date, can have. */
final class DatePartCardinality {
  private static final Map<String, Double> DAYS =
      Map.of(
          "year",
          365.25,
          "quarter",
          91.3,
          "month",
          30.4,
          "week",
          7.0,
          "day",
          1.0,
          "hour",
          1.0 / 24,
          "minute",
          1.0 / 1440);
  private static final Map<String, Double> CYCLES =
      Map.of(
          "quarter", 4.0, "month", 12.0, "week", 53.0, "day", 31.0, "dow", 7.0, "doy", 366.0,
          "hour", 24.0, "minute", 60.0);
  private static final double MICROS_PER_DAY = 86_400e6;

  private DatePartCardinality() {}

  /** An upper bound for a call's distinct values, which is infinite for any other function. */
  static double of(Call call, Estimate input) {
    if (call.form() == Form.CAST && call.type() == ScalarType.DATE) {
      return periods("day", call.operand(0), input);
    }
    if (call.operands().isEmpty()) {
      return Double.POSITIVE_INFINITY;
    }
    boolean named = call.is("date_part") || call.is("date_trunc");
    String unit =
        named
                && call.operand(0) instanceof Literal literal
                && literal.value() instanceof String text
            ? text.toLowerCase(Locale.ROOT)
            : call.name();
    double periods = periods(unit, call.operands().getLast(), input);
    return call.is("date_trunc") ? periods : Math.min(periods, CYCLES.getOrDefault(unit, periods));
  }

  private static double periods(String unit, Rex date, Estimate input) {
    Double length = DAYS.get(unit);
    if (length == null) {
      return Double.POSITIVE_INFINITY;
    }
    Rex source = date instanceof Call cast && cast.form() == Form.CAST ? cast.operand(0) : date;
    double stepsPerDay =
        source.type() == ScalarType.DATE
            ? 1
            : source.type() == ScalarType.TIMESTAMP || source.type() == ScalarType.TIMESTAMPTZ
                ? MICROS_PER_DAY
                : Double.NaN;
    double periods = input.column(source).range().width() / stepsPerDay / length;
    return Double.isNaN(periods) ? Double.POSITIVE_INFINITY : Math.max(1, Math.ceil(periods));
  }
}
