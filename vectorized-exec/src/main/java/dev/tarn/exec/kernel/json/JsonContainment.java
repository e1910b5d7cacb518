package dev.tarn.exec.kernel.json;

import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.runtime.memory.HeapCharge;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's {@code @>} on JSON. */
public final class JsonContainment {
  private JsonContainment() {}

  /** Whether the outer value has all of the inner one's members, in any order. */
  public static boolean contains(Bytes outerText, Bytes innerText, HeapCharge heap) {
    List<Object> trees = new ArrayList<>();
    JsonReader.visit(outerText, JsonPath.ROOT, heap, value -> trees.add(value.tree()));
    JsonReader.visit(innerText, JsonPath.ROOT, heap, value -> trees.add(value.tree()));
    Object outer = trees.getFirst();
    Object inner = trees.getLast();
    return contains(outer, outer instanceof List && isScalar(inner) ? List.of(inner) : inner);
  }

  private static boolean contains(@Nullable Object outer, Object inner) {
    TarnException.throwIfInterrupted();
    if (outer instanceof Map<?, ?> members && inner instanceof Map<?, ?> wanted) {
      return wanted.entrySet().stream()
          .allMatch(member -> contains(members.get(member.getKey()), member.getValue()));
    }
    if (outer instanceof List<?> elements && inner instanceof List<?> wanted) {
      Set<?> exact = new HashSet<>(elements);
      return wanted.stream()
          .allMatch(
              part ->
                  exact.contains(part)
                      || (!isScalar(part)
                          && elements.stream().anyMatch(element -> contains(element, part))));
    }
    return inner.equals(outer);
  }

  private static boolean isScalar(Object tree) {
    return !(tree instanceof Map || tree instanceof List);
  }
}
