package dev.tarn.exec.kernel.format;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.TextScanner;
import dev.tarn.exec.kernel.ZoneAbbreviations;
import dev.tarn.exec.kernel.format.DateTemplate.Item;
import dev.tarn.exec.kernel.format.DateTemplate.Literal;
import dev.tarn.exec.kernel.format.DateTemplate.Value;
import dev.tarn.exec.kernel.format.TemplateParts.Part;
import java.util.List;

/**
 * Reads text by a template as PostgreSQL does, for one thread. Reading ends where the text or the
 * template does, and the template's own characters only say how many of the text's to skip.
 */
public final class TemplateReader {
  private final TextScanner scanner = new TextScanner();
  private final TemplateParts parts = new TemplateParts();
  private Bytes text = new Bytes();
  private DateTemplate template = new DateTemplate("", List.of());
  private int index;

  /** How many more characters were skipped since the last field than the template has there. */
  private int surplus;

  /** The parts that a text gives. They are valid until the next call. */
  public TemplateParts read(Bytes input, DateTemplate by) {
    text = input;
    template = by;
    scanner.start(text);
    parts.clear();
    surplus = 0;
    boolean fixed = false;
    for (index = 0; index < by.items().size() && scanner.peek() >= 0; index++) {
      Item item = by.items().get(index);
      fixed |= item instanceof Value value && value.field() == TemplateField.FIXED;
      if (!fixed && (index == 0 || item instanceof Value)) {
        skipSpaces();
      }
      if (item instanceof Value value) {
        readValue(value);
        if (!fixed) {
          surplus = 0;
          skipSpaces();
        }
      } else if (fixed) {
        skipCharacter();
      } else if (item instanceof Literal literal) {
        skip(literal);
      }
    }
    return parts;
  }

  private void skipSpaces() {
    int start = scanner.position();
    surplus += scanner.skipSpaces().position() - start;
  }

  private void skipCharacter() {
    if (scanner.peek() >= 0) {
      scanner.moveTo(text.next(scanner.position()));
    }
  }

  private void skip(Literal literal) {
    if (literal.isSeparator() ? DateTemplate.isSeparator(scanner.peek()) : surplus <= 0) {
      skipCharacter();
    } else {
      surplus--;
    }
  }

  private void readValue(Value value) {
    TemplateField field = value.field();
    if (!parts.useCalendar(field.calendar)) {
      throw mismatch("it mixes the fields of Gregorian dates and of ISO week dates");
    }
    switch (field) {
      case FIXED -> {}
      case ZONE -> readZone(value);
      case OFFSET, OFFSET_HOURS -> readOffset(value);
      case OFFSET_MINUTES -> set(value, Part.OFFSET_MINUTES, number(value, 2));
      default -> {
        if (value.words().isEmpty()) {
          readNumber(value);
          for (int i = 0; i < value.suffix().length(); i++) {
            skipCharacter();
          }
        } else {
          readWord(value);
        }
      }
    }
  }

  private void readNumber(Value value) {
    TemplateField field = value.field();
    int start = scanner.position();
    int width = field == TemplateField.SECOND_OF_DAY ? value.spelling().length() : field.width;
    long number =
        field == TemplateField.YEAR_WITH_COMMA ? yearWithComma(value) : number(value, width);
    int length = scanner.position() - start;
    switch (field) {
      case YEAR, ISO_YEAR, YEAR_WITH_COMMA -> setYear(value, number, number);
      case YEAR_3, YEAR_2, YEAR_1, ISO_YEAR_3, ISO_YEAR_2, ISO_YEAR_1 ->
          setYear(value, number, length < 4 ? nearestTo2020(number) : number);
      case CENTURY -> set(value, Part.CENTURY, number);
      case QUARTER -> {}
      case MONTH -> set(value, Part.MONTH, number);
      case ISO_WEEK, WEEK_OF_YEAR -> set(value, Part.WEEK, number);
      case WEEK_OF_MONTH -> set(value, Part.WEEK_OF_MONTH, number);
      case DAY -> set(value, Part.DAY, number);
      case DAY_OF_YEAR, ISO_DAY_OF_YEAR -> set(value, Part.DAY_OF_YEAR, number);
      case WEEKDAY -> set(value, Part.WEEKDAY, number);
      case ISO_WEEKDAY -> set(value, Part.WEEKDAY, number >= 7 ? 1 : number + 1);
      case JULIAN_DAY -> set(value, Part.JULIAN_DAY, number);
      case HOUR -> set(value, Part.HOUR, number);
      case CLOCK_HOUR -> {
        set(value, Part.HOUR, number);
        parts.put(Part.TWELVE_HOURS, 1);
      }
      case MINUTE -> set(value, Part.MINUTE, number);
      case SECOND -> set(value, Part.SECOND, number);
      case SECOND_OF_DAY -> set(value, Part.SECOND_OF_DAY, number);
      case MILLISECOND ->
          set(value, Part.MILLISECOND, number * Int128.powerOfTen(Math.max(0, 3 - length)));
      default -> {
        set(value, Part.MICROSECOND, number * Int128.powerOfTen(Math.max(0, 6 - length)));
        if (field != TemplateField.MICROSECOND) {
          parts.put(Part.FRACTION_DIGITS, field.width);
        }
      }
    }
  }

  private void setYear(Value value, long written, long meant) {
    set(value, Part.YEAR, written);
    parts.put(Part.YEAR, meant);
    parts.put(Part.YEAR_DIGITS, value.field().width);
  }

  private static long nearestTo2020(long year) {
    return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000);
  }

  private long yearWithComma(Value value) {
    long thousands = signed(value, Integer.MAX_VALUE);
    if (!scanner.accept(',')) {
      throw noValue(value);
    }
    return 1000 * thousands + signed(value, 3);
  }

  /** A number has exactly its width only if another follows it directly. */
  private long number(Value value, int width) {
    int start = scanner.skipSpaces().position();
    if (!value.padded() || !value.suffix().isEmpty() || !isFollowedByDigits()) {
      return signed(value, Integer.MAX_VALUE);
    }
    long number = signed(value, width);
    if (scanner.position() - start < width) {
      throw mismatch(value.spelling() + " needs " + width + " digits");
    }
    return number;
  }

  private boolean isFollowedByDigits() {
    if (index + 1 == template.items().size()) {
      return false;
    }
    return switch (template.items().get(index + 1)) {
      case Literal literal -> literal.codePoint() >= '0' && literal.codePoint() <= '9';
      case Value next ->
          switch (next.field()) {
            case ZONE, OFFSET, OFFSET_HOURS, FIXED -> false;
            default -> next.words().isEmpty();
          };
    };
  }

  /** Reads up to so many characters, of which the first may be a sign. */
  private long signed(Value value, int most) {
    int start = scanner.skipSpaces().position();
    int sign = scanner.sign();
    if (!scanner.atDigit() || scanner.position() - start == most) {
      throw noValue(value);
    }
    long number = 0;
    while (scanner.atDigit() && scanner.position() - start < most) {
      number = 10 * number + scanner.number(1);
      if (number > Integer.MAX_VALUE) {
        throw new ArithmeticException();
      }
    }
    return sign * number;
  }

  private void readWord(Value value) {
    int start = scanner.position();
    int end = start;
    int found = 0;
    for (int i = 0; i < value.words().size(); i++) {
      scanner.moveTo(start);
      if (scanner.acceptWord(value.words().get(i)) && scanner.position() > end) {
        end = scanner.position();
        found = i + 1;
      }
    }
    if (found == 0) {
      throw noValue(value);
    }
    scanner.moveTo(end);
    switch (value.field()) {
      case ERA, DOTTED_ERA -> set(value, Part.BEFORE_CHRIST, found - 1);
      case MERIDIEM, DOTTED_MERIDIEM -> {
        set(value, Part.AFTERNOON, found - 1);
        parts.put(Part.TWELVE_HOURS, 1);
      }
      case DAY_NAME, SHORT_DAY_NAME -> set(value, Part.WEEKDAY, found % 7 + 1);
      default -> set(value, Part.MONTH, found);
    }
  }

  private void readZone(Value value) {
    if (!scanner.atLetter()) {
      readOffset(value);
      return;
    }
    String name = scanner.word(false);
    int minutes =
        ZoneAbbreviations.offset(name)
                .orElseThrow(() -> mismatch(Errors.quote(name) + " is no known zone abbreviation"))
                .getTotalSeconds()
            / 60;
    parts.put(Part.OFFSET_SIGN, minutes < 0 ? -1 : 1);
    parts.put(Part.OFFSET_HOURS, Math.abs(minutes) / 60);
    parts.put(Part.OFFSET_MINUTES, Math.abs(minutes) % 60);
  }

  /**
   * Reads an offset from UTC. If a minus was skipped just before as an extra separator, it is the
   * offset's sign.
   */
  private void readOffset(Value value) {
    boolean negative = scanner.accept('-');
    if (!negative && !scanner.accept('+') && !scanner.accept(' ')) {
      negative = surplus > 0 && text.at(scanner.position() - 1) == '-';
    }
    parts.put(Part.OFFSET_SIGN, negative ? -1 : 1);
    set(value, Part.OFFSET_HOURS, number(value, 2));
    if (value.field() != TemplateField.OFFSET_HOURS && scanner.accept(':')) {
      set(value, Part.OFFSET_MINUTES, number(value, 2));
    }
  }

  private void set(Value value, Part part, long number) {
    if (parts.get(part) != 0 && parts.get(part) != number) {
      throw mismatch(
          "it gives a field two different values, the second as "
              + value.spelling()
              + (value.field() == TemplateField.MONTH ? ". Minutes are written MI" : ""));
    }
    parts.put(part, number);
  }

  private TarnException noValue(Value value) {
    return mismatch("there is no valid value for " + value.spelling());
  }

  private TarnException mismatch(String reason) {
    return new TarnException(
        SqlState.INVALID_DATETIME_FORMAT,
        "%s does not fit the format %s: %s"
            .formatted(Errors.quote(text), Errors.quote(template.source()), reason));
  }
}
