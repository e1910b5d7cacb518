package dev.tarn.remote.jdbc.standard;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.remote.sql.Dialect;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that all databases agree on: exact numbers, dates and timestamps are compared, joined,
 * grouped and summed. Collation, padding, NaN, division, time zones and the place of NULL in an
 * order differ between them, so nothing that depends on those is sent.
 */
final class StandardDialect extends Dialect {
  /** Text that no encoding changes, that needs no escape, and that is not taken for NULL. */
  private static final Pattern PLAIN = Pattern.compile("[ -~&&[^\\\\]]{1,2000}");

  private final String quote;

  StandardDialect(String quote) {
    this.quote = quote.isBlank() ? "\"" : quote;
  }

  @Override
  public boolean has(Feature feature) {
    return false;
  }

  @Override
  public boolean computes(Type type) {
    return (isExact(type) && type != ScalarType.HUGEINT)
        || type == ScalarType.DATE
        || type == ScalarType.TIMESTAMP;
  }

  @Override
  public String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  @Override
  protected @Nullable String constant(Type type, Object value) {
    if (type == ScalarType.VARCHAR) {
      return PLAIN.matcher(value.toString()).matches()
          ? "'" + value.toString().replace("'", "''") + "'"
          : null;
    }
    if (!computes(type)) {
      return null;
    }
    return isExact(type) ? digits(value) : temporal(type.toString(), value);
  }

  @Override
  protected String typeName(Type type) {
    return type.toString();
  }

  /** A cast that changes no value is left out, since the result is only compared or summed. */
  @Override
  protected @Nullable String cast(Type from, Type to, String operand) {
    return isExact(from)
            && isExact(to)
            && scale(to) >= scale(from)
            && wholeDigits(to) >= wholeDigits(from)
            && (isInteger(from) || !isInteger(to))
        ? operand
        : null;
  }

  private static int wholeDigits(Type type) {
    return type instanceof DecimalType decimal
        ? decimal.precision() - decimal.scale()
        : switch ((ScalarType) type) {
          case TINYINT -> 3;
          case SMALLINT -> 5;
          case INTEGER -> 10;
          default -> 19;
        };
  }

  @Override
  protected String result(Type type, String value) {
    return value;
  }
}
