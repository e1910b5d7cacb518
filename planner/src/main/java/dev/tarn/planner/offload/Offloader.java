package dev.tarn.planner.offload;

import dev.tarn.planner.logical.LogicalPlan;
import java.util.function.Consumer;

/** Another engine, which can run parts of a plan. */
public interface Offloader {
  /**
   * The plan with each part that the other engine runs replaced by a scan of a {@link RemotePart}.
   *
   * @param plan without subqueries or dependent joins, and with its joins as they were written
   * @param notes receives EXPLAIN's notes about the parts that are not offloaded
   */
  LogicalPlan offload(LogicalPlan plan, Consumer<String> notes);
}
