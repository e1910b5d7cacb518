package dev.tarn.exec.kernel.format;

import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.SessionZone;
import dev.tarn.exec.kernel.SlotPrinter;
import dev.tarn.exec.kernel.Temporals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A format of dates and times, from the syntax of strftime or of PostgreSQL's to_char. */
public record DateFormat(String source, List<Item> items) {
  private static final Map<Character, String> SHORTHANDS =
      Map.of(
          'c',
          "%Y-%m-%d %H:%M:%S",
          'x',
          "%Y-%m-%d",
          'F',
          "%Y-%m-%d",
          'X',
          "%H:%M:%S",
          'T',
          "%H:%M:%S");

  /** Longer templates come first, so that the first match is the longest. */
  private static final List<Map.Entry<String, DateField>> TEMPLATES =
      Stream.of(DateField.values())
          .filter(field -> !field.templates.isEmpty())
          .flatMap(
              field -> Stream.of(field.templates.split(" ")).map(name -> Map.entry(name, field)))
          .sorted(Comparator.comparingInt(entry -> -entry.getKey().length()))
          .toList();

  /** A part of a format. */
  sealed interface Item {}

  /** Fixed text. A loose one reads any separators. */
  record Text(Bytes bytes, boolean loose) implements Item {}

  /**
   * A field.
   *
   * @param fill what pads it to its width, or 0 for nothing
   * @param words how it spells its values, or none for digits
   */
  record Value(DateField field, char fill, List<String> words, boolean ordinal) implements Item {}

  public static DateFormat ofStrftime(String source) {
    List<Item> items = new ArrayList<>();
    for (int at = 0; at < source.length(); at = source.offsetByCodePoints(at, 1)) {
      stopIfLong(at);
      if (source.charAt(at) != '%' || source.startsWith("%%", at)) {
        items.add(text(source, at, false));
        at += source.charAt(at) == '%' ? 1 : 0;
        continue;
      }
      boolean padded = !source.startsWith("%-", at);
      at += padded ? 1 : 2;
      char letter = at < source.length() ? source.charAt(at) : '%';
      String shorthand = SHORTHANDS.get(letter);
      items.addAll(
          shorthand != null ? ofStrftime(shorthand).items : List.of(strftimeValue(letter, padded)));
    }
    return new DateFormat(source, items);
  }

  private static Value strftimeValue(char letter, boolean padded) {
    DateField field =
        Stream.of(DateField.values())
            .filter(candidate -> candidate.strftimeLetters.indexOf(letter) >= 0)
            .findFirst()
            .orElseThrow(() -> Errors.invalid("%" + letter + " is not a code of date formats"));
    char fill = !padded || !field.words().isEmpty() ? 0 : letter == 'e' ? ' ' : '0';
    return new Value(field, fill, field.words(), false);
  }

  public static DateFormat ofTemplate(String source) {
    List<Item> items = new ArrayList<>();
    boolean quoted = false;
    for (int at = 0; at < source.length(); ) {
      stopIfLong(at);
      int end = quoted ? at : addTemplateValue(source, at, items);
      if (end > at) {
        at = end;
        continue;
      }
      if (source.charAt(at) == '"') {
        quoted = !quoted;
      } else {
        at += source.startsWith("\\\"", at) ? 1 : 0;
        items.add(text(source, at, true));
      }
      at = source.offsetByCodePoints(at, 1);
    }
    return new DateFormat(source, items);
  }

  /** Adds the field that starts at an index, if one does, and returns where it ends. */
  private static int addTemplateValue(String source, int start, List<Item> items) {
    boolean padded = !source.regionMatches(true, start, "FM", 0, 2);
    int at = padded ? start : start + 2;
    for (Map.Entry<String, DateField> template : TEMPLATES) {
      int end = at + template.getKey().length();
      if (source.regionMatches(true, at, template.getKey(), 0, end - at)) {
        DateField field = template.getValue();
        boolean ordinal = field.words().isEmpty() && source.regionMatches(true, end, "th", 0, 2);
        char fill = !padded ? 0 : field.words().isEmpty() ? '0' : ' ';
        List<String> words =
            field.words().stream().map(word -> inCaseOf(source.substring(at, end), word)).toList();
        items.add(new Value(field, fill, words, ordinal));
        return ordinal ? end + 2 : end;
      }
    }
    return start;
  }

  private static String inCaseOf(String template, String word) {
    if (Character.isLowerCase(template.charAt(0))) {
      return word.toLowerCase(Locale.ROOT);
    }
    return Character.isUpperCase(template.charAt(1)) ? word.toUpperCase(Locale.ROOT) : word;
  }

  private static Text text(String source, int at, boolean loose) {
    return new Text(new Bytes().appendCodePoint(source.codePointAt(at)), loose);
  }

  /** Appends an instant on the wall clock of a zone. */
  public Bytes print(long instant, SessionZone zone, Bytes out) {
    long local = zone.toLocal(instant);
    long days = Temporals.dateOf(local);
    long time = Temporals.timeOf(local);
    for (Item item : items) {
      switch (item) {
        case Text text -> out.append(text.bytes);
        case Value value when value.field == DateField.OFFSET ->
            SlotPrinter.printOffset(zone.offsetSeconds(instant), out);
        case Value value when value.field == DateField.ZONE -> out.append(zone.name());
        case Value value -> print(value, value.field.of(days, time), out);
      }
    }
    return out;
  }

  private static void print(Value value, long number, Bytes out) {
    if (value.words.isEmpty()) {
      out.append(value.fill == ' ' && number < 10 ? " " : "");
      out.appendNumber(number, value.fill == '0' ? value.field.width : 1);
      boolean irregular = number % 10 > 0 && number % 10 < 4 && number / 10 % 10 != 1;
      out.append(
          !value.ordinal
              ? ""
              : irregular ? List.of("st", "nd", "rd").get((int) (number % 10) - 1) : "th");
      return;
    }
    String word = value.words.get((int) number - 1);
    out.append(word);
    for (int i = word.length(); value.fill != 0 && i < value.field.width; i++) {
      out.append(value.fill);
    }
  }

  /** Short formats are also parsed while classes are initialized, which must not fail. */
  private static void stopIfLong(int at) {
    if (at > Byte.MAX_VALUE) {
      TarnException.throwIfInterrupted();
    }
  }
}
