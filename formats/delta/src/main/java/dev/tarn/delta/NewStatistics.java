package dev.tarn.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.write.LeafMetrics;
import dev.tarn.parquet.write.WrittenFile;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A new file's statistics, as the JSON in its action.
 *
 * @param columns the paths in the file of the columns that get them
 * @param longestText how many characters of a text a bound may have
 */
record NewStatistics(Set<List<String>> columns, int longestText) {
  String of(WrittenFile file) {
    ObjectNode json = DeltaLog.JSON.createObjectNode().put("numRecords", file.rows());
    file.leaves().stream()
        .filter(leaf -> !leaf.repeated() && columns.contains(leaf.path()))
        .forEach(
            leaf -> {
              put(json, "nullCount", leaf, leaf.nulls());
              // NaN is above every number, and JSON cannot say so.
              if (leaf.nans() == 0) {
                put(json, "minValues", leaf, bound(leaf.type(), leaf.min(), false));
                put(json, "maxValues", leaf, bound(leaf.type(), leaf.max(), true));
              }
            });
    return json.toString();
  }

  private static void put(ObjectNode json, String kind, LeafMetrics leaf, @Nullable Object value) {
    if (value != null) {
      ObjectNode parent = json.withObjectProperty(kind);
      for (String name : leaf.path().subList(0, leaf.path().size() - 1)) {
        parent = parent.withObjectProperty(name);
      }
      if (value instanceof BigDecimal number) {
        parent.putRawValue(leaf.path().getLast(), new RawValue(number.toPlainString()));
      } else {
        parent.putPOJO(leaf.path().getLast(), value);
      }
    }
  }

  private @Nullable Object bound(Type type, @Nullable Object value, boolean upper) {
    return switch (value) {
      case Long _, BigDecimal _ -> value;
      case Double number -> Double.isFinite(number) ? number : null;
      case String text -> cut(text, upper);
      case LocalDate date -> DeltaValues.text(type, date);
      case LocalDateTime time -> millis(time, upper, "");
      case Instant time -> millis(LocalDateTime.ofInstant(time, ZoneOffset.UTC), upper, "'Z'");
      case null, default -> null;
    };
  }

  private @Nullable String cut(String text, boolean upper) {
    if (text.codePointCount(0, text.length()) <= longestText) {
      return text;
    }
    int end = text.offsetByCodePoints(0, longestText);
    if (!upper) {
      return text.substring(0, end);
    }
    return text.codePointAt(end) == Character.MAX_CODE_POINT
        ? null
        : text.substring(0, end) + Character.toString(Character.MAX_CODE_POINT);
  }

  /** The protocol has milliseconds, so a bound is rounded outward. */
  private static @Nullable String millis(LocalDateTime time, boolean upper, String zone) {
    LocalDateTime rounded = time.plusNanos(upper ? 999_999 : 0).truncatedTo(ChronoUnit.MILLIS);
    return DeltaValues.format(rounded, "uuuu-MM-dd'T'HH:mm:ss.SSS" + zone);
  }
}
