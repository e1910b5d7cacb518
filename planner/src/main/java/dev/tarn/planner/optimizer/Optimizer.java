package dev.tarn.planner.optimizer;

import dev.tarn.planner.joinorder.JoinOrder;
import dev.tarn.planner.logical.ConstantFolder;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.rules.AggregateBelowJoin;
import dev.tarn.planner.rules.OuterJoinToAnti;
import dev.tarn.planner.rules.PropagateEmpty;
import dev.tarn.planner.rules.PushLimit;
import dev.tarn.planner.rules.RankToTopN;
import dev.tarn.planner.rules.RemoveDerivedGroupKeys;
import dev.tarn.planner.rules.RemoveUnobservedSort;
import dev.tarn.planner.rules.Rule;
import dev.tarn.planner.rules.RuleSet;
import dev.tarn.planner.unnest.Decorrelator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** The passes, in order. Switching one off changes how fast a query runs, but not its answer. */
public final class Optimizer {
  private record Pass(
      String name, boolean optional, BiFunction<LogicalPlan, ConstantFolder, LogicalPlan> action) {}

  private static final List<Pass> PASSES =
      List.of(
          new Pass("simplify", true, (plan, folder) -> plan.mapTrees(new Simplifier(folder)::tree)),
          new Pass("unnest", false, (plan, _) -> plan.mapTrees(Decorrelator::run)),
          optional("remove_aliases", plan -> plan.mapTrees(AliasRemover::run)),
          new Pass("push_filters", true, FilterPushdown::run),
          optional("share_repeats", RepeatedSubplans::run),
          optional("prune_columns", ColumnPruner::run),
          optional("prune_fields", StructPruner::run),
          optional(
              "local_rules",
              rules(
                  new PropagateEmpty(),
                  new RemoveUnobservedSort(),
                  new PushLimit(),
                  new RankToTopN(),
                  new OuterJoinToAnti(),
                  new RemoveDerivedGroupKeys())),
          optional("order_joins", plan -> plan.mapTrees(new JoinOrder()::run)),
          optional("partial_aggregates", rules(new AggregateBelowJoin())),
          optional("prune_columns", ColumnPruner::run));

  private Optimizer() {}

  private static Pass optional(String name, UnaryOperator<LogicalPlan> action) {
    return new Pass(name, true, (plan, _) -> action.apply(plan));
  }

  private static UnaryOperator<LogicalPlan> rules(Rule... rules) {
    RuleSet set = new RuleSet(List.of(rules));
    return plan -> plan.mapTrees(set::run);
  }

  public static List<String> optionalPasses() {
    return PASSES.stream().filter(Pass::optional).map(Pass::name).distinct().toList();
  }

  public static LogicalPlan run(LogicalPlan plan, ConstantFolder folder, Set<String> disabled) {
    LogicalPlan result = plan;
    for (Pass pass : PASSES) {
      if (!pass.optional() || !disabled.contains(pass.name())) {
        result = pass.action().apply(result, folder);
      }
    }
    return result;
  }
}
