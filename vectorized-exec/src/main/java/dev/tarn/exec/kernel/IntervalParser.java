package dev.tarn.exec.kernel;

import dev.tarn.api.type.Interval;
import org.jspecify.annotations.Nullable;

/** Reads intervals as PostgreSQL and ISO 8601 write them. */
final class IntervalParser {
  private final TextScanner scanner = new TextScanner();
  private Interval total = new Interval(0, 0, 0);

  /** Leaves the slot in the result. */
  boolean parse(Bytes text, Int128 result) {
    total = new Interval(0, 0, 0);
    scanner.start(text).skipSpaces().accept('@');
    boolean valid = scanner.accept('P') ? readDesignators() : readItems();
    result.set(total.lowWord(), total.micros());
    return valid && scanner.atEnd();
  }

  private boolean readItems() {
    do {
      if (!readItem()) {
        return false;
      }
      scanner.skipSpaces().accept(',');
    } while (!scanner.atEnd() && !scanner.atLetter());
    if (scanner.acceptWord("ago")) {
      total = Intervals.multiply(total, -1);
    }
    return true;
  }

  private boolean readItem() {
    int sign = scanner.skipSpaces().sign();
    long whole = scanner.skipSpaces().number(18);
    if (scanner.accept(':')) {
      return readClock(sign, whole);
    }
    if (scanner.accept('-')) {
      long months = scanner.number(2);
      return months < 12
          && add(DatePart.YEAR, sign, whole, 0)
          && add(DatePart.MONTH, sign, months, 0);
    }
    boolean hasFraction = scanner.accept('.') && scanner.atDigit();
    long nanos = scanner.nanos();
    if (!scanner.atEnd() && !scanner.atLetter()) {
      return !hasFraction && nanos == 0 && add(DatePart.DAY, sign, whole, 0) && isAtClock();
    }
    DatePart unit = scanner.atEnd() ? DatePart.SECOND : DatePart.find(scanner.word(false));
    return (hasFraction || nanos == 0)
        && add(unit, sign, hasFraction ? Math.max(whole, 0) : whole, nanos);
  }

  private boolean isAtClock() {
    int start = scanner.position();
    scanner.sign();
    boolean found = scanner.skipDigits() > 0 && scanner.accept(':');
    scanner.moveTo(start);
    return found;
  }

  private boolean readClock(int sign, long hours) {
    long minutes = scanner.number(2);
    long seconds = scanner.accept(':') ? scanner.number(2) : 0;
    long nanos = scanner.accept('.') ? scanner.nanos() : 0;
    return minutes < 60
        && seconds < 60
        && add(DatePart.HOUR, sign, hours, 0)
        && add(DatePart.MINUTE, sign, minutes, 0)
        && add(DatePart.SECOND, sign, seconds, nanos);
  }

  private boolean readDesignators() {
    boolean inTime = false;
    do {
      inTime |= scanner.accept('T');
      int sign = scanner.sign();
      long whole = scanner.number(18);
      long nanos = scanner.accept('.') ? scanner.nanos() : 0;
      int letter = scanner.peek();
      if (!scanner.atLetter()) {
        return false;
      }
      scanner.accept(letter);
      DatePart unit =
          letter == 'M' && !inTime ? DatePart.MONTH : DatePart.find(Character.toString(letter));
      if (!add(unit, sign, whole, nanos)) {
        return false;
      }
    } while (!scanner.atEnd());
    return true;
  }

  private boolean add(@Nullable DatePart part, int sign, long whole, long nanos) {
    if (part == null || !part.isUnit() || whole < 0) {
      return false;
    }
    Interval unit = part.unit();
    double fraction = sign * nanos / 1e9;
    double months =
        unit.months() > 3 ? Math.rint(fraction * unit.months()) : fraction * unit.months();
    Interval rest = Intervals.ofFractions(months, fraction * unit.days(), fraction * unit.micros());
    total = Intervals.add(Intervals.add(total, Intervals.multiply(unit, sign * whole)), rest);
    return true;
  }
}
