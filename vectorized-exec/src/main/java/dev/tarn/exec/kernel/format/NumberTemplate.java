package dev.tarn.exec.kernel.format;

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
  private static final String TEXT = "((?:[$%L ]|\"[^\"]*+\")*+)";
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(FM)?" + TEXT + "(S)?([90,G]*+)([.D])?([90]*+)(S|MI|PR)?" + TEXT,
          Pattern.CASE_INSENSITIVE);

  public static NumberTemplate parse(String source) {
    Matcher parts = SYNTAX.matcher(source);
    if (!parts.matches()) {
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

  private static String literal(String text) {
    return Pattern.compile("\"([^\"]*+)\"|[Ll]")
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement(Objects.requireNonNullElse(match.group(1), "$")));
  }

  /** Digits that do not fit show as {@code #}. */
  public String print(BigDecimal number) {
    BigDecimal rounded = number.setScale(fraction.length(), RoundingMode.HALF_UP);
    String digits = rounded.unscaledValue().abs().toString();
    digits = "0".repeat(Math.max(0, fraction.length() - digits.length())) + digits;
    String integer = digits.substring(0, digits.length() - fraction.length());
    String decimals = digits.substring(integer.length());
    boolean fits = integer.length() <= whole.replace(",", "").length();
    String body =
        fits
            ? printWhole(integer) + (hasPoint ? "." + printFraction(decimals) : "")
            : (whole + (hasPoint ? "." : "") + fraction).replaceAll("[90]", "#");
    String padding =
        trimmed
            ? ""
            : " ".repeat(whole.length() + (hasPoint ? 1 : 0) + fraction.length() - body.length());
    return prefix + padding + signed(body, rounded.signum() < 0) + suffix;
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

  /** The plain numeral in text of this format. */
  public String read(String text) {
    boolean negative = text.contains("-") || text.contains("<");
    return (negative ? "-" : "")
        + text.replace(prefix, "").replace(suffix, "").replaceAll("[\\s,+<>-]", "");
  }
}
