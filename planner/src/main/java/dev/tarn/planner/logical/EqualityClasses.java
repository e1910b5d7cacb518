package dev.tarn.planner.logical;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Groups of expressions that are known to be equal. */
public final class EqualityClasses {
  private final Map<Rex, List<Rex>> classes = new LinkedHashMap<>();

  public void add(Rex first, Rex second) {
    List<Rex> kept = classes.computeIfAbsent(first, _ -> new ArrayList<>(List.of(first)));
    List<Rex> absorbed = classes.getOrDefault(second, List.of(second));
    if (kept != absorbed) {
      kept.addAll(absorbed);
      absorbed.forEach(member -> classes.put(member, kept));
    }
  }

  /** The expressions that equal this one, itself included, or none if it is in no class. */
  public List<Rex> classOf(Rex member) {
    return classes.getOrDefault(member, List.of());
  }

  public List<List<Rex>> all() {
    return Lists.distinct(classes.values());
  }
}
