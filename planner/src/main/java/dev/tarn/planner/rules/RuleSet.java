package dev.tarn.planner.rules;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;

/** Applies some rules all over a tree, until none applies any more. */
public final class RuleSet {
  private final List<Rule> rules;
  private final HepProgram program;

  public RuleSet(List<Rule> rules) {
    this.rules = rules;
    program = HepProgram.builder().addRuleCollection(Lists.map(rules, HepRule::new)).build();
  }

  /**
   * Applies a rule once to each node, from the leaves up. Cost-based rules run this way, because
   * repeating them might never reach a fixed point.
   */
  public static Rel once(Rule rule, Rel tree) {
    Rel node = tree.mapInputs(input -> once(rule, input));
    Rel result = rule.rewrite(node);
    return result == null ? node : result;
  }

  public Rel run(Rel tree) {
    // Building Hep's graph takes longer than finding that there is nothing to do.
    if (!Lists.any(tree.nodes(), node -> Lists.any(rules, rule -> rule.rewrite(node) != null))) {
      return tree;
    }
    HepPlanner planner = new HepPlanner(program);
    planner.setLargePlanMode(true);
    planner.setRoot(tree);
    return (Rel) planner.findBestExp();
  }

  private static final class HepRule extends RelOptRule {
    private final Rule rule;

    @SuppressWarnings("deprecation") // The replacement needs a generated configuration class.
    HepRule(Rule rule) {
      super(operand(Rel.class, any()), rule.getClass().getSimpleName());
      this.rule = rule;
    }

    @Override
    public void onMatch(RelOptRuleCall call) {
      Rel node = call.rel(0);
      Rel result = rule.rewrite(node);
      if (result != null) {
        call.transformTo(Project.keep(result, node.outputs()));
      }
    }
  }
}
