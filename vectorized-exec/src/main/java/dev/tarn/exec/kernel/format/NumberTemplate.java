package dev.tarn.exec.kernel.format;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Errors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A format of PostgreSQL's to_char for numbers.
 *
 * @param whole the digits before the point, as 9 and 0, with commas between them
 * @param sign S, MI or PR, or empty for a minus or a space before the first digit
 */
public record NumberTemplate(
    boolean trimmed,
    String prefix,
    String whole,
    boolean hasPoint,
    String fraction,
    String sign,
    boolean signLeads,
    String suffix) {
  private static final int DOUBLE_DIGITS = 15;
  private static final String TEXT = "((?:[$%L ]|\"[^\"]*+\")*+)";
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(FM)?" + TEXT + "(S)?([90,G]*+)([.D])?([90]*+)(S|MI|PR)?" + TEXT,
          Pattern.CASE_INSENSITIVE);

  private static final Pattern NUMERAL =
      Pattern.compile(
          "(?=.*\\d)(?<before>[-+<]?) *+(?<whole>[\\d,]*+)(?:\\.(?<fraction>\\d*+))?(?<after>[-+>]?)");

  public static NumberTemplate parse(String source) {
    Matcher parts = SYNTAX.matcher(source);
    if (!parts.matches() || isIrregular(parts)) {
      throw TarnException.unsupported("The number format " + Errors.quote(source));
    }
    boolean signLeads = parts.group(3) != null;
    return new NumberTemplate(
        parts.group(1) != null,
        literal(parts.group(2)),
        parts.group(4).replaceAll("[Gg]", ","),
        parts.group(5) != null,
        parts.group(6),
        signLeads ? "S" : Objects.requireNonNullElse(parts.group(7), "").toUpperCase(Locale.ROOT),
        signLeads,
        literal(parts.group(8)));
  }

  /** Whether it has two signs, or lacks a digit before or after its point. */
  private static boolean isIrregular(Matcher parts) {
    boolean signLeads = parts.group(3) != null;
    boolean hasPoint = parts.group(5) != null;
    return (signLeads && parts.group(7) != null)
        || (hasPoint && parts.group(6).isEmpty())
        || parts.group(4).isEmpty();
  }

  private static String literal(String text) {
    return Pattern.compile("\"([^\"]*+)\"|[Ll]")
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement(Objects.requireNonNullElse(match.group(1), "$")));
  }

  /** Rounds the binary value, and shows at most 15 digits unless more come before the point. */
  public String print(double number) {
    if (!Double.isFinite(number)) {
      return String.valueOf(number);
    }
    BigDecimal exact = new BigDecimal(number);
    int wholeDigits = exact.setScale(0, RoundingMode.HALF_EVEN).precision();
    String shown =
        fraction.substring(0, Math.clamp(DOUBLE_DIGITS - wholeDigits, 0, fraction.length()));
    return new NumberTemplate(trimmed, prefix, whole, hasPoint, shown, sign, signLeads, suffix)
        .print(
            exact.setScale(shown.length(), RoundingMode.HALF_EVEN), Math.copySign(1, number) < 0);
  }

  /** Digits that do not fit show as {@code #}. */
  public String print(BigDecimal number) {
    BigDecimal rounded = number.setScale(fraction.length(), RoundingMode.HALF_UP);
    return print(rounded, rounded.signum() < 0);
  }

  private String print(BigDecimal rounded, boolean negative) {
    String digits = rounded.unscaledValue().abs().toString();
    digits = "0".repeat(Math.max(0, fraction.length() - digits.length())) + digits;
    String integer = digits.substring(0, digits.length() - fraction.length());
    String decimals = digits.substring(integer.length());
    boolean fits = integer.length() <= whole.replace(",", "").length();
    String body =
        fits
            ? printWhole(integer) + (hasPoint ? "." + printFraction(decimals) : "")
            : (whole + (hasPoint ? "." : "") + fraction).replaceAll("[90]", "#");
    body = body.equals(".") ? "0." : body;
    String padding =
        trimmed
            ? ""
            : " ".repeat(whole.length() + (hasPoint ? 1 : 0) + fraction.length() - body.length());
    return prefix + padding + signed(body, negative) + suffix;
  }

  private String printWhole(String integer) {
    StringBuilder text = new StringBuilder();
    int firstZero = whole.contains("0") ? whole.indexOf('0') : whole.length();
    int left = integer.length();
    for (int at = whole.length() - 1; at >= 0 && (left > 0 || at >= firstZero); at--) {
      text.append(whole.charAt(at) == ',' ? ',' : left > 0 ? integer.charAt(--left) : '0');
    }
    return text.reverse().toString();
  }

  private String printFraction(String decimals) {
    int end = decimals.length();
    while (trimmed
        && end > 0
        && decimals.charAt(end - 1) == '0'
        && fraction.charAt(end - 1) == '9') {
      end--;
    }
    return decimals.substring(0, end);
  }

  private String signed(String body, boolean negative) {
    String blank = trimmed ? "" : " ";
    return switch (sign) {
      case "S" -> signLeads ? (negative ? "-" : "+") + body : body + (negative ? "-" : "+");
      case "MI" -> body + (negative ? "-" : blank);
      case "PR" -> negative ? "<" + body + ">" : blank + body + blank;
      default -> (negative ? "-" : blank) + body;
    };
  }

  /**
   * The plain numeral in text of this format, without the decimals that the format lacks. Where
   * PostgreSQL would drop other digits or skip other characters, the text is refused.
   */
  public String read(String text) {
    Matcher parts =
        NUMERAL.matcher(text.replace(prefix.strip(), "").replace(suffix.strip(), "").strip());
    if (!parts.matches()
        || count(parts.group("whole"), false) > count(whole, false)
        || count(parts.group("whole"), true) > count(whole, true)
        || (!hasPoint && parts.group("fraction") != null)
        || (sign.isEmpty() && !parts.group("after").isEmpty())) {
      throw new TarnException(
          SqlState.INVALID_TEXT_REPRESENTATION,
          Errors.quote(text) + " does not fit the number format");
    }
    String decimals = Objects.requireNonNullElse(parts.group("fraction"), "");
    boolean negative =
        text.contains("<") || (parts.group("before") + parts.group("after")).contains("-");
    return (negative ? "-0" : "0")
        + parts.group("whole").replace(",", "")
        + "."
        + decimals.substring(0, Math.min(decimals.length(), fraction.length()))
        + "0";
  }

  private static long count(String digitsAndCommas, boolean commas) {
    return digitsAndCommas.chars().filter(character -> (character == ',') == commas).count();
  }
}
