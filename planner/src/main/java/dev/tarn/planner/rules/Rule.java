package dev.tarn.planner.rules;

import dev.tarn.planner.logical.Rel;
import org.jspecify.annotations.Nullable;

/** A local rewrite, which looks at one node and the nodes just below it. */
public interface Rule {
  /**
   * Returns an equivalent node with at least the same outputs, in any order, or null if the rule
   * does not apply. Applying a rule repeatedly to its own results must come to an end.
   */
  @Nullable Rel rewrite(Rel node);
}
