package dev.tarn.exec.kernel.nested;

import dev.tarn.api.TarnException;
import dev.tarn.api.type.Interval;
import dev.tarn.exec.kernel.Errors;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the keys of a map are still distinct after a cast. For example, '7' and '07' become
 * equal as numbers.
 */
public final class MapKeys {
  private MapKeys() {}

  public static TarnException collision() {
    return Errors.invalid("The keys of a map must differ, and the cast makes two of them equal");
  }

  /** Fails unless the keys differ. Each entry is a list of a key and a value, as Java objects. */
  public static void checkDistinct(List<?> entries) {
    Set<@Nullable Object> seen = new HashSet<>();
    for (Object entry : entries) {
      if (entry instanceof List<?> pair && !seen.add(comparable(pair.getFirst()))) {
        throw collision();
      }
    }
  }

  /** An object that equals another just if SQL finds the two values equal. */
  private static @Nullable Object comparable(@Nullable Object value) {
    return switch (value) {
      case Double number -> number + 0.0;
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case Interval span ->
          List.of(
              30L * span.months()
                  + span.days()
                  + Math.floorDiv(span.micros(), Interval.MICROS_PER_DAY),
              Math.floorMod(span.micros(), Interval.MICROS_PER_DAY));
      case List<?> items -> items.stream().<@Nullable Object>map(MapKeys::comparable).toList();
      case null, default -> value;
    };
  }
}
