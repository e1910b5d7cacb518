package dev.tarn.parquet.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the fields of a file or of a struct by id, or by name in any letter case. */
public final class FieldIndex {
  private final Map<String, Node> byName = new HashMap<>();
  private final Map<Integer, Node> byId = new HashMap<>();

  public FieldIndex(List<Node> fields) {
    for (Node field : fields) {
      byName.put(field.place().name().toLowerCase(Locale.ROOT), field);
      if (field.place().id() != Node.NO_ID) {
        byId.putIfAbsent(field.place().id(), field);
      }
    }
  }

  public boolean hasIds() {
    return !byId.isEmpty();
  }

  public @Nullable Node withId(int id) {
    return byId.get(id);
  }

  public @Nullable Node named(String name) {
    return byName.get(name.toLowerCase(Locale.ROOT));
  }
}
