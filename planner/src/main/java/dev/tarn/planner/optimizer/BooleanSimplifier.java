package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds simplified ANDs and ORs. The results are the same in three-valued logic. */
final class BooleanSimplifier {
  private BooleanSimplifier() {}

  static Rex and(List<Rex> operands) {
    List<Rex> parts = Rexes.parts(Form.AND, operands);
    parts.removeIf(Literal.TRUE::equals);
    return parts.contains(Literal.FALSE) ? Literal.FALSE : Rexes.and(withoutRepeats(parts));
  }

  /**
   * Builds an OR, and factors out what all alternatives share: {@code (a AND b) OR (a AND c)}
   * becomes {@code a AND (b OR c)}.
   */
  static Rex or(List<Rex> operands) {
    List<Rex> parts = Rexes.parts(Form.OR, operands);
    parts.removeIf(Literal.FALSE::equals);
    if (parts.contains(Literal.TRUE)) {
      return Literal.TRUE;
    }
    if (parts.size() < 2) {
      return Rexes.or(parts);
    }
    List<List<Rex>> alternatives = Lists.map(parts, Rexes::conjuncts);
    List<Rex> common =
        Lists.filter(
            alternatives.getFirst(),
            factor ->
                Lists.all(alternatives, each -> each.contains(factor)) && Rexes.isHarmless(factor));
    if (common.isEmpty()) {
      return asInList(withoutRepeats(parts));
    }
    alternatives.forEach(each -> each.removeAll(common));
    return and(Lists.append(common, or(Lists.map(alternatives, Rexes::and))));
  }

  static List<Rex> withoutRepeats(List<Rex> parts) {
    Set<Rex> seen = new HashSet<>();
    return Lists.filter(parts, part -> seen.add(part) || !Rexes.isDeterministic(part));
  }

  /** {@code x = 1 OR x IN (2, 3)} is {@code x IN (1, 2, 3)}. */
  private static Rex asInList(List<Rex> parts) {
    List<@Nullable Object> values = new ArrayList<>();
    Set<Rex> tested = new HashSet<>();
    for (Rex part : parts) {
      Comparison comparison = Comparison.of(part);
      if (comparison != null
          && comparison.operator() == Comparison.Operator.EQUAL
          && comparison.right() instanceof Literal literal) {
        values.add(literal.value());
      } else if (part instanceof Call call && call.form() == Form.IN) {
        values.addAll(call.values());
      } else {
        return Rexes.or(parts);
      }
      tested.add(part.operands().getFirst());
    }
    Rex operand = tested.iterator().next();
    return parts.size() > 1 && tested.size() == 1 && Rexes.isDeterministic(operand)
        ? Call.in(operand, values)
        : Rexes.or(parts);
  }
}
