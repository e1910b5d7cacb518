package dev.tarn.exec.function;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.Temporals;
import dev.tarn.exec.kernel.ValueText;
import dev.tarn.exec.kernel.format.DateFormat;
import dev.tarn.exec.kernel.format.DateReader;
import dev.tarn.exec.kernel.format.NumberTemplate;
import dev.tarn.exec.kernel.format.TextFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Function;

/** Printing and reading values by a format. */
final class FormatFunctions {
  /** The years that text without one gets, in C and in PostgreSQL. */
  private static final int STRPTIME_YEAR = 1900;

  private static final int TEMPLATE_YEAR = 0;

  private FormatFunctions() {}

  static void define(Library library) {
    for (String type : List.of("TIMESTAMP", "TIMESTAMPTZ")) {
      definePrinting(library, type);
    }
    library
        .define(
            "to_char(TIME value, VARCHAR template) -> VARCHAR", "Prints by PostgreSQL's template.")
        .rows(row -> print(row, 0, row.parsed(1, DateFormat::ofTemplate)));
    defineReading(library);
    defineNumbers(library);
    library
        .define(
            "format(VARCHAR format, ANY values?...) -> VARCHAR",
            "Fills in fields such as `{}`, `{0}` and `{:>8,.2f}`, and gives NULL for a NULL value. With no such field it works as `printf`, but NULL prints as nothing.")
        .seesNulls()
        .rows(row -> row.unlessNull(0, TextFormat::format));
    library
        .define(
            "printf(VARCHAR format, ANY values?...) -> VARCHAR",
            "Fills in `%s`, `%d`, `%x`, `%o`, `%f` and `%e` as C does, and `%I` and `%L` as a quoted name and literal.")
        .rows(TextFormat::printf);
    library
        .define(
            "quote_ident(VARCHAR name) -> VARCHAR",
            "In double quotes, unless it has only lower-case letters, digits and underscores.")
        .rows(row -> row.setText(TextFormat.quoteName(row.string(0))));
    library
        .define("quote_literal(AS_TEXT value) -> VARCHAR", "As a quoted literal.")
        .rows(row -> row.setText(TextFormat.quote(row.string(0), '\'')));
  }

  private static void definePrinting(Library library, String type) {
    library
        .define(
            "strftime(" + type + " value, VARCHAR format) -> VARCHAR",
            "Prints by a format of `%` codes.")
        .rows(row -> print(row, 0, row.parsed(1, DateFormat::ofStrftime)));
    library
        .define(
            "strftime(VARCHAR format, " + type + " value) -> VARCHAR",
            "Prints by a format of `%` codes.")
        .rows(row -> print(row, 1, row.parsed(0, DateFormat::ofStrftime)));
    library
        .define(
            "to_char(" + type + " value, VARCHAR template) -> VARCHAR",
            "Prints by PostgreSQL's template.")
        .rows(row -> print(row, 0, row.parsed(1, DateFormat::ofTemplate)));
    DateFormat dayName = DateFormat.ofStrftime("%A");
    library
        .define("dayname(" + type + " value) -> VARCHAR", "The weekday in English.")
        .rows(row -> print(row, 0, dayName));
    DateFormat monthName = DateFormat.ofStrftime("%B");
    library
        .define("monthname(" + type + " value) -> VARCHAR", "The month in English.")
        .rows(row -> print(row, 0, monthName));
  }

  private static void print(Row row, int argument, DateFormat format) {
    row.setText(
        format.print(row.getLong(argument), row.zone().forType(row.type(argument)), row.buffer()));
  }

  private static void defineReading(Library library) {
    for (String name : List.of("strptime", "try_strptime")) {
      boolean lenient = name.startsWith("try");
      library
          .define(
              name + "(VARCHAR text, VARCHAR format) -> TIMESTAMP",
              "Reads by a format of `%` codes"
                  + (lenient ? ", or gives NULL" : "")
                  + ". A literal format with a zone gives a TIMESTAMPTZ.")
          .typed(
              (signature, arguments) ->
                  arguments.get(1).literal() instanceof String format
                          && format.replace("%%", "").toLowerCase(Locale.ROOT).contains("%z")
                      ? signature.returning(ScalarType.TIMESTAMPTZ)
                      : signature)
          .kernel(_ -> reader(DateFormat::ofStrftime, STRPTIME_YEAR, lenient));
    }
    library
        .define(
            "to_timestamp(VARCHAR text, VARCHAR template) -> TIMESTAMPTZ",
            "Reads by PostgreSQL's template.")
        .kernel(_ -> reader(DateFormat::ofTemplate, TEMPLATE_YEAR, false));
    library
        .define(
            "to_date(VARCHAR text, VARCHAR template) -> DATE", "Reads by PostgreSQL's template.")
        .kernel(_ -> reader(DateFormat::ofTemplate, TEMPLATE_YEAR, false));
  }

  private static Kernel reader(
      Function<String, DateFormat> syntax, int defaultYear, boolean lenient) {
    DateReader reader = new DateReader(defaultYear);
    return new RowKernel(
        row -> {
          Type type = row.frame().type();
          DateFormat format = row.parsed(1, syntax);
          OptionalLong instant = reader.read(row.text(0), format, row.zone().forType(type));
          if (instant.isPresent()) {
            row.setLong(
                type == ScalarType.DATE
                    ? Temporals.dateOf(instant.getAsLong())
                    : instant.getAsLong());
          } else if (lenient) {
            row.setNull();
          } else {
            throw new TarnException(
                SqlState.INVALID_DATETIME_FORMAT,
                Errors.quote(row.text(0))
                    + " does not fit the format "
                    + Errors.quote(format.source()));
          }
        });
  }

  private static void defineNumbers(Library library) {
    for (String type : List.of("DECIMAL", "DOUBLE")) {
      library
          .define(
              "to_char(" + type + " value, VARCHAR template) -> VARCHAR",
              "Prints a number by PostgreSQL's template.")
          .rows(
              row -> {
                String numeral = String.valueOf(row.value(0));
                boolean isFinite = !type.equals("DOUBLE") || Double.isFinite(row.getDouble(0));
                row.setText(
                    isFinite
                        ? row.parsed(1, NumberTemplate::parse).print(new BigDecimal(numeral))
                        : numeral);
              });
    }
    library
        .define(
            "to_number(VARCHAR text, VARCHAR template) -> DECIMAL",
            "Reads a number by PostgreSQL's template, with its digits after the point.")
        .typed(
            (signature, arguments) ->
                signature.returning(
                    arguments.get(1).literal() instanceof String template
                        ? new DecimalType(
                            DecimalType.MAX_PRECISION,
                            NumberTemplate.parse(template).fraction().length())
                        : ScalarType.DOUBLE))
        .rows(
            row -> {
              String numeral = row.parsed(1, NumberTemplate::parse).read(row.string(0));
              Values.append(
                  row.results(), ValueText.parse(row.frame().type(), numeral, row.zone()));
            });
  }
}
