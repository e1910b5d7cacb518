package dev.tarn.remote.split;

import dev.tarn.planner.logical.Rel;
import dev.tarn.remote.sql.Select;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A subtree on its way through the {@link Splitter}.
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

  /** VALUES can go along with a table, but are not sent by themselves. */
  boolean readsTables() {
    return select != null && !select.sources().isEmpty();
  }

  Select sql() {
    return Objects.requireNonNull(select);
  }
}
