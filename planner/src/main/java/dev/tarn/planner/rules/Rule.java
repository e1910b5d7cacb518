package dev.tarn.planner.rules;

import dev.tarn.planner.logical.Rel;
import org.jspecify.annotations.Nullable;

/** A rewrite of one node and what is near below it. */
public interface Rule {
  /**
   * An equivalent node with at least the same outputs, in any order, or null if the rule does not
   * apply. It must not apply to its own result for ever.
   */
  @Nullable Rel rewrite(Rel node);
}
