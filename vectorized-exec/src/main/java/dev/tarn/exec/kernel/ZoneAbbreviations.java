package dev.tarn.exec.kernel;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The common abbreviations of time zones. As in PostgreSQL, each means one offset in all seasons,
 * so PST is eight hours behind UTC in July too.
 */
public final class ZoneAbbreviations {
  private static final String TABLE =
      """
      -10 HST; -09 AKST; -08 AKDT PST; -07 PDT MST; -06 MDT CST; -05 CDT EST; -04 EDT AST; \
      -03:30 NST; -03 ADT; -02:30 NDT; Z Z UT UTC GMT WET; +01 BST CET MET WAT WEST; \
      +02 CEST MEST EET SAST; +03 EEST EAT IDT MSK; +05 PKT; +08 AWST HKT; +09 JST KST; \
      +09:30 ACST; +10 AEST; +10:30 ACDT; +11 AEDT; +12 NZST; +13 NZDT""";

  /**
   * Abbreviations that are also printed for zones with another offset: IST for India, Ireland and
   * Israel, and CST for China.
   */
  private static final Set<String> SHARED = Set.of("IST", "CST");

  private static final DateTimeFormatter SHORT_NAME = DateTimeFormatter.ofPattern("z", Locale.US);
  private static final Map<String, ZoneOffset> OFFSETS =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    for (String entry : TABLE.split("; ", -1)) {
      String[] words = entry.split(" ", -1);
      for (int i = 1; i < words.length; i++) {
        OFFSETS.put(words[i], ZoneOffset.of(words[0]));
      }
    }
  }

  private ZoneAbbreviations() {}

  /** The offset of an abbreviation in any letter case. */
  public static Optional<ZoneOffset> offset(String abbreviation) {
    return Optional.ofNullable(OFFSETS.get(abbreviation));
  }

  /** What a zone is called at an instant, or else its offset, such as +03 or +0545. */
  static String of(ZoneId zone, Instant instant) {
    String name = SHORT_NAME.format(instant.atZone(zone));
    ZoneOffset offset = zone.getRules().getOffset(instant);
    if (offset.equals(OFFSETS.get(name)) || SHARED.contains(name)) {
      return name.equals("Z") ? "UTC" : name;
    }
    return DateTimeFormatter.ofPattern("x", Locale.ROOT).format(offset);
  }
}
