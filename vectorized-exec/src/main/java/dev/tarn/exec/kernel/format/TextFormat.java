package dev.tarn.exec.kernel.format;

import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.literal.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills the arguments of a row, after the first, into the format that the first gives. */
public final class TextFormat {
  /** Both syntaxes have groups with these names. A lone brace matches too, and is an error. */
  private static final Pattern PERCENT =
      Pattern.compile(
          "%%|%(?:(?<position>\\d{1,4})\\$)?(?<align>)(?<flags>[-+ 0,#]*+)(?<width>\\d{1,6})?"
              + "(?<group>)(?:\\.(?<precision>\\d{0,4}))?(?:ll?)?(?<conversion>.?)");

  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|}}|\\{(?<position>\\d{1,4})?(?::(?<align>[^{}]?[<>^=])?(?<flags>[-+ ]?#?0?)"
              + "(?<width>\\d{1,6})?(?<group>[,_]?)(?:\\.(?<precision>\\d{1,4}))?"
              + "(?<conversion>[a-zA-Z]?))?}|[{}]");

  /** Recognizes a format that uses braces, even if its field is not valid. */
  private static final Pattern BRACE_FIELD = Pattern.compile("\\{\\{|\\{\\d{0,4}[:}]");

  private static final Pattern POSTGRES_FIELD = Pattern.compile("%%|%(?:\\d++\\$)?-?\\d*+[sIL]");

  private final Row row;
  private final boolean braces;
  private int next = 1;

  private TextFormat(Row row, boolean braces) {
    this.row = row;
    this.braces = braces;
  }

  /** C's {@code %5.2f}, and PostgreSQL's {@code %I} and {@code %L}. */
  public static void printf(Row row) {
    new TextFormat(row, false).fill(row.string(0));
  }

  /**
   * DuckDB's braces, or {@link #printf} as PostgreSQL has it. Where a format has fields of both
   * kinds, the kind that has one field for each argument is meant.
   */
  public static void format(Row row) {
    String format = row.string(0);
    long inBraces = countFields(BRACE_FIELD, format);
    long inPercents = countFields(POSTGRES_FIELD, format);
    int arguments = row.count() - 1;
    if (inBraces > 0 && inPercents > 0 && (inBraces == arguments) == (inPercents == arguments)) {
      throw Errors.invalid(
          "The format %s has both {} and %% fields. Use printf to fill in only the %% fields"
              .formatted(Errors.quote(format)));
    }
    boolean braces = inBraces > 0 && (inPercents == 0 || inBraces == arguments);
    if (braces && IntStream.range(1, row.count()).anyMatch(row::isNull)) {
      row.setNull();
    } else {
      new TextFormat(row, braces).fill(format);
    }
  }

  private static long countFields(Pattern syntax, String format) {
    return syntax.matcher(format).results().filter(match -> !isEscape(match)).count();
  }

  private static boolean isEscape(MatchResult match) {
    return match.group().equals("%%") || match.group().equals("{{") || match.group().equals("}}");
  }

  private void fill(String format) {
    Bytes out = row.buffer();
    Matcher field = (braces ? BRACES : PERCENT).matcher(format);
    int from = 0;
    for (; field.find(); from = field.end()) {
      TarnException.throwIfInterrupted();
      if (braces && field.group().length() == 1) {
        throw Errors.invalid(
            "The format has no valid field at " + Errors.quote(format.substring(field.start())));
      }
      out.append(format.substring(from, field.start()))
          .append(isEscape(field) ? field.group().substring(1) : print(field));
    }
    row.setText(out.append(format.substring(from)));
  }

  private static String part(MatchResult field, String group) {
    return Objects.requireNonNullElse(field.group(group), "");
  }

  private static int number(MatchResult field, String group, int absent) {
    return field.group(group) == null ? absent : Integer.parseInt("0" + field.group(group));
  }

  private String print(MatchResult field) {
    int argument =
        field.group("position") == null ? next : number(field, "position", 0) + (braces ? 1 : 0);
    next = argument + 1;
    if (argument < 1 || argument >= row.count()) {
      throw Errors.invalid("The format has more fields than there are arguments");
    }
    Object value = row.value(argument);
    String conversion = part(field, "conversion");
    boolean isText =
        conversion.isEmpty() ? braces && !(value instanceof Number) : "sILc".contains(conversion);
    if (value == null || isText) {
      return pad("", text(field, argument, value), field, braces ? "<" : ">");
    }
    NumberField.Text text = numeral(field, argument, value);
    boolean hasZeros = part(field, "flags").contains("0") && !text.digits().matches("(?i)inf|nan");
    return pad(text.signAndBase(), text.digits(), field, hasZeros ? "0=" : ">");
  }

  private String text(MatchResult field, int argument, @Nullable Object value) {
    String conversion = part(field, "conversion");
    if (value == null) {
      if (conversion.equals("I")) {
        throw Errors.invalid("NULL cannot be formatted as a name");
      }
      return conversion.equals("L") ? "NULL" : "";
    }
    String text = ValueText.of(row.type(argument), value, row.zone());
    int most = number(field, "precision", Integer.MAX_VALUE);
    return switch (conversion) {
      case "L" -> SqlQuotes.literal(text);
      case "I" -> SqlQuotes.name(text);
      case "c" -> {
        if (!(value instanceof Long code) || code < 1 || code > Byte.MAX_VALUE) {
          throw misfit(field, argument);
        }
        yield Character.toString(code.intValue());
      }
      default ->
          text.codePointCount(0, text.length()) <= most
              ? text
              : text.substring(0, text.offsetByCodePoints(0, most));
    };
  }

  private NumberField.Text numeral(MatchResult field, int argument, Object value) {
    String conversion = part(field, "conversion");
    String flags = part(field, "flags") + part(field, "group");
    int precision = number(field, "precision", -1);
    BigInteger whole =
        switch (value) {
          case Long number -> BigInteger.valueOf(number);
          case BigInteger number -> number;
          case Boolean truth -> truth ? BigInteger.ONE : BigInteger.ZERO;
          default -> null;
        };
    if (conversion.isEmpty() && braces) {
      if (precision < 0) {
        return new NumberField(flags, precision, 'f')
            .plain(ValueText.of(row.type(argument), value, row.zone()));
      }
      if (whole != null) {
        throw misfit(field, argument);
      }
      return significant(flags, precision, value);
    }
    if (conversion.isEmpty() || !"diuxXobBfFeEgG".contains(conversion)) {
      throw TarnException.unsupported("The field " + Errors.quote(field.group()) + " in a format");
    }
    NumberField shown = new NumberField(flags, precision, conversion.charAt(0));
    if ("fFeEgG".contains(conversion)) {
      return switch (value) {
        case Double number -> shown.real(number);
        case BigDecimal number -> shown.real(number);
        case Number _ when whole != null -> shown.real(new BigDecimal(whole));
        default -> throw misfit(field, argument);
      };
    }
    boolean isDecimal = "diu".contains(conversion);
    if (whole == null || (!isDecimal && (flags.contains(",") || flags.contains("_")))) {
      throw misfit(field, argument);
    }
    if (!braces && whole.signum() == 0) {
      // C shows zero without the prefix of its base.
      shown = new NumberField(flags.replace("#", ""), precision, conversion.charAt(0));
    }
    // C shows the bits of a negative number in all conversions but d and i.
    boolean showsBits = !braces && !"di".contains(conversion) && whole.signum() < 0;
    int bits = value instanceof BigInteger ? 2 * Long.SIZE : Long.SIZE;
    return shown.integer(showsBits ? whole.add(BigInteger.ONE.shiftLeft(bits)) : whole);
  }

  /**
   * Without a conversion, a precision is the number of significant digits. As in DuckDB, trailing
   * zeros are shown except in a plain fraction below 1, and a point is always followed by a digit.
   */
  private static NumberField.Text significant(String flags, int precision, Object value) {
    NumberField general = new NumberField(flags + "#", precision, 'g');
    NumberField.Text text =
        value instanceof BigDecimal exact ? general.real(exact) : general.real((Double) value);
    String digits = text.digits().replace(".e", "e").replaceFirst("^(0\\.\\d*[1-9])0+$", "$1");
    return new NumberField.Text(text.signAndBase(), digits.endsWith(".") ? digits + "0" : digits);
  }

  private TarnException misfit(MatchResult field, int argument) {
    return Errors.invalid(
        "The format " + Errors.quote(field.group()) + " does not fit a " + row.type(argument));
  }

  /**
   * Fills a field to its width. An alignment is an optional fill, and then {@code <}, {@code >},
   * {@code ^}, or {@code =} to fill between a number's prefix and its digits.
   */
  private String pad(String prefix, String body, MatchResult field, String defaultAlignment) {
    String alignment =
        !braces && part(field, "flags").contains("-")
            ? "<"
            : part(field, "align").isEmpty() || defaultAlignment.startsWith("0")
                ? defaultAlignment
                : part(field, "align");
    String fill = alignment.length() > 1 ? alignment.substring(0, alignment.length() - 1) : " ";
    int length = prefix.length() + body.codePointCount(0, body.length());
    int missing = Math.max(0, number(field, "width", 0) - length);
    if (alignment.endsWith("=")) {
      return prefix + fill.repeat(missing) + body;
    }
    int before = alignment.endsWith(">") ? missing : alignment.endsWith("^") ? missing / 2 : 0;
    return fill.repeat(before) + prefix + body + fill.repeat(missing - before);
  }
}
