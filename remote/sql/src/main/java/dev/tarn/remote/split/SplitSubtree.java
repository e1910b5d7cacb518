package dev.tarn.remote.split;

import dev.tarn.planner.logical.Rel;
import dev.tarn.remote.sql.Select;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A subtree of the plan, as the {@link Splitter} has processed it so far.
 *
 * @param select all of the subtree as SQL, which its parent may yet extend; or null if its root
 *     stays in Tarn
 */
record SplitSubtree(Rel plan, @Nullable Select select) {
  static SplitSubtree local(Rel plan) {
    return new SplitSubtree(plan, null);
  }

  boolean isRemote() {
    return select != null;
  }

  /** Whether it reads a table. A subtree of only VALUES is not worth sending. */
  boolean readsTables() {
    return select != null && !select.sources().isEmpty();
  }

  Select sql() {
    return Objects.requireNonNull(select);
  }
}
