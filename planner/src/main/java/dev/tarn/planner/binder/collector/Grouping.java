package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.Rex;
import java.util.List;

/**
 * A GROUP BY clause.
 *
 * @param sets the grouping sets, or none if there is just the one of all keys
 */
public record Grouping(List<Rex> keys, List<List<Rex>> sets) {
  public static final Grouping NONE = new Grouping(List.of(), List.of());
}
