package dev.tarn.iceberg;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.regex.Pattern;

/**
 * The credentials that have passed between Tarn and one catalog. A server may repeat any of them in
 * an error, so its words go through {@link #hide} first. Any thread may call it.
 */
final class CatalogSecrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)token|secret|key|credential|password|authorization$|^header\\.");
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?i)expires|enabled$|endpoint$|uri$|type$|delegation$|^idempotency");
  private static final Pattern AUTHORIZATION =
      Pattern.compile("(?i)\\b(bearer|basic) [\\w.~+/=-]{8,}");

  /** A server may cut a secret short or escape some of it, so any piece this long is hidden too. */
  private static final int PIECE = 12;

  private static final int MOST_RECENT = 256;
  private static final int LONGEST_TEXT = 2000;
  private static final String MASK = "***";

  private final List<String> configured;
  private final SequencedSet<String> recent = new LinkedHashSet<>();

  /** Takes the settings of the catalog's client, whose secrets are never forgotten. */
  CatalogSecrets(Map<String, String> settings) {
    configured =
        settings.entrySet().stream()
            .filter(setting -> isSecret(setting.getKey(), setting.getValue()))
            .map(Map.Entry::getValue)
            .toList();
  }

  private static boolean isSecret(String name, String value) {
    return !value.isEmpty() && SECRET_NAME.matcher(name).find() && !PLAIN_NAME.matcher(name).find();
  }

  /** Remembers the value of a header or a property, if its name is that of a credential. */
  synchronized void remember(String name, String value) {
    if (isSecret(name, value)) {
      recent.addLast(value.replaceFirst("(?i)^(bearer|basic) (?=.)", ""));
      if (recent.size() > MOST_RECENT) {
        recent.removeFirst();
      }
    }
  }

  /** The start of a text, with every credential in it masked. */
  synchronized String hide(String text) {
    String start = text.substring(0, Math.min(text.length(), LONGEST_TEXT));
    BitSet hidden = new BitSet();
    Map<String, BitSet> pieces = new HashMap<>();
    for (int i = 0; i + PIECE <= start.length(); i++) {
      pieces.computeIfAbsent(start.substring(i, i + PIECE), _ -> new BitSet()).set(i, i + PIECE);
    }
    for (Iterable<String> secrets : List.of(configured, recent)) {
      for (String secret : secrets) {
        find(secret, start, pieces, hidden);
        find(URLEncoder.encode(secret, StandardCharsets.UTF_8), start, pieces, hidden);
      }
    }
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < start.length(); i++) {
      if (!hidden.get(i)) {
        shown.append(start.charAt(i));
      } else if (i == 0 || !hidden.get(i - 1)) {
        shown.append(MASK);
      }
    }
    return AUTHORIZATION.matcher(shown).replaceAll("$1 " + MASK);
  }

  /**
   * Marks in {@code found} where a text contains a secret or a piece of it. {@code pieces} maps
   * each piece of the text to its positions.
   */
  private static void find(String secret, String text, Map<String, BitSet> pieces, BitSet found) {
    for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
      found.set(at, at + secret.length());
    }
    for (int i = 0; i + PIECE <= secret.length(); i++) {
      BitSet places = pieces.get(secret.substring(i, i + PIECE));
      if (places != null) {
        found.or(places);
      }
    }
  }
}
