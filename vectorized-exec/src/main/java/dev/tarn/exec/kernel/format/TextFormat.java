package dev.tarn.exec.kernel.format;

import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills the arguments of a row, after the first, into the format that the first gives. */
public final class TextFormat {
  /** Both syntaxes have the groups: position, alignment, flags, width, precision, conversion. */
  private static final Pattern PERCENT =
      Pattern.compile("%%|%(?:(\\d{1,4})\\$)?(-)?([+ 0,#]*+)(\\d{1,6})?(\\.\\d{1,4})?(?:ll?)?(.?)");

  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|}}|\\{(\\d{1,4})?(?::(.?[<>^])?([+ 0]*+)(\\d{1,6})?(,?(?:\\.\\d{1,4})?)([a-zA-Z]?))?}");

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

  /** Python's braces if the format has such a field, and otherwise {@link #printf}. */
  public static void format(Row row) {
    String format = row.string(0);
    boolean hasField = BRACES.matcher(format).results().anyMatch(match -> !isEscape(match));
    if (hasField && IntStream.range(1, row.count()).anyMatch(row::isNull)) {
      row.setNull();
    } else {
      new TextFormat(row, hasField).fill(format);
    }
  }

  private static boolean isEscape(MatchResult match) {
    return List.of("%%", "{{", "}}").contains(match.group());
  }

  private void fill(String format) {
    Bytes out = row.buffer();
    Matcher field = (braces ? BRACES : PERCENT).matcher(format);
    int from = 0;
    for (; field.find(); from = field.end()) {
      TarnException.throwIfInterrupted();
      out.append(format.substring(from, field.start()))
          .append(isEscape(field) ? field.group().substring(1) : print(field));
    }
    row.setText(out.append(format.substring(from)));
  }

  private String print(MatchResult field) {
    int argument =
        field.group(1) == null ? next : Integer.parseInt(field.group(1)) + (braces ? 1 : 0);
    next = argument + 1;
    if (argument < 1 || argument >= row.count()) {
      throw Errors.invalid("The format has more fields than there are arguments");
    }
    int width = field.group(4) == null ? 0 : Integer.parseInt(field.group(4));
    Object value = row.value(argument);
    boolean isNumber = value instanceof Number;
    String alignment =
        !braces
            ? (field.group(2) == null ? ">" : "<")
            : field.group(2) != null ? field.group(2) : isNumber ? ">" : "<";
    try {
      return pad(
          convert(argument, value, part(field, 3), width, part(field, 5), part(field, 6)),
          width,
          alignment);
    } catch (IllegalFormatException | NumberFormatException _) {
      throw Errors.invalid(
          "The format " + Errors.quote(field.group()) + " does not fit a " + row.type(argument));
    }
  }

  private static String part(MatchResult field, int group) {
    return Objects.requireNonNullElse(field.group(group), "");
  }

  private String convert(
      int argument,
      @Nullable Object value,
      String flags,
      int width,
      String precision,
      String conversion) {
    String text = value == null ? "" : ValueText.of(row.type(argument), value, row.zone());
    boolean isWhole = value instanceof Long || value instanceof BigInteger;
    boolean isPlain = !(value instanceof Number) || (flags + precision).isEmpty();
    String kind =
        braces && conversion.isEmpty() ? (isPlain ? "s" : isWhole ? "d" : "f") : conversion;
    String digits = precision.replace(",", "");
    String numeric =
        "%"
            + (width == 0 ? flags.replace("0", "") : flags)
            + (precision.contains(",") ? "," : "")
            + (flags.contains("0") && width > 0 ? width : "")
            + digits;
    return switch (kind) {
      case "L" -> value == null ? "NULL" : quote(text, '\'');
      case String _ when value == null -> "";
      case "I" -> quoteName(text);
      case "s" -> String.format("%" + digits + "s", text);
      case "d", "i", "x", "X", "o" ->
          String.format(Locale.ROOT, numeric + kind.replace('i', 'd'), value);
      case String _ when value instanceof Double number && !Double.isFinite(number) -> text;
      case "f" ->
          String.format(
              Locale.ROOT,
              numeric + "f",
              value instanceof Double number ? roundExactly(number, digits) : new BigDecimal(text));
      case "e", "E" -> String.format(Locale.ROOT, numeric + kind, Double.parseDouble(text));
      default ->
          throw TarnException.unsupported("The conversion " + Errors.quote(kind) + " in a format");
    };
  }

  /** Rounds the binary value as C does. Java would round its shortest decimal form. */
  private static BigDecimal roundExactly(double number, String precision) {
    return new BigDecimal(number)
        .setScale(
            precision.isEmpty() ? 6 : Integer.parseInt(precision.substring(1)),
            RoundingMode.HALF_EVEN);
  }

  /** The alignment is an optional fill, and then {@code <}, {@code >} or {@code ^}. */
  private static String pad(String text, int width, String alignment) {
    String fill = alignment.length() > 1 ? alignment.substring(0, alignment.length() - 1) : " ";
    int missing = Math.max(0, width - text.codePointCount(0, text.length()));
    int before = alignment.endsWith(">") ? missing : alignment.endsWith("^") ? missing / 2 : 0;
    return fill.repeat(before) + text + fill.repeat(missing - before);
  }

  /** Text between quotes, with those inside it doubled. */
  public static String quote(String text, char quote) {
    String mark = String.valueOf(quote);
    return mark + text.replace(mark, mark + mark) + mark;
  }

  /** A name in double quotes, unless it has only lower-case letters, digits and underscores. */
  public static String quoteName(String name) {
    return name.matches("[a-z_][a-z0-9_]*+") ? name : quote(name, '"');
  }
}
