package dev.tarn.planner.optimizer;

import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rewriter;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a scan read only those fields of a struct column that the query uses. */
final class StructPruner {
  private static final String EXTRACT = "struct_extract";

  /** Records which fields of a value are read, or that the whole value is. */
  private static final class Use {
    final Map<String, Use> fields = new HashMap<>();
    boolean whole;

    Type narrow(Type type) {
      if (whole || fields.isEmpty() || !(type instanceof StructType struct)) {
        return type;
      }
      List<Field> kept = new ArrayList<>();
      for (Field field : struct.fields()) {
        Use use = fields.get(field.name());
        if (use != null) {
          kept.add(new Field(field.name(), use.narrow(field.type())));
        }
      }
      return kept.size() == fields.size() ? new StructType(kept) : type;
    }
  }

  private final Map<Variable, Use> uses = new HashMap<>();
  private final Map<Variable, Variable> narrowed = new HashMap<>();

  private StructPruner() {}

  static LogicalPlan run(LogicalPlan plan) {
    for (Cte cte : plan.ctes()) {
      cte.redefine(new StructPruner().prune(cte.plan(), cte.columns()));
    }
    return plan.withRoot(new StructPruner().prune(plan.root(), plan.columns()));
  }

  private Rel prune(Rel tree, List<Variable> results) {
    List<Rel> nodes = tree.nodes();
    if (!Lists.any(
        nodes,
        node ->
            node instanceof TableScan scan && Lists.any(scan.columns(), StructPruner::isStruct))) {
      return tree;
    }
    results.forEach(this::recordWhole);
    for (Rel node : nodes) {
      List<? extends Rex> expressions = node.expressions();
      for (int i = 0; i < expressions.size(); i++) {
        if (!(node instanceof Project) || node.outputs().get(i) != expressions.get(i)) {
          recordWhole(expressions.get(i));
        }
      }
    }
    return rewrite(tree);
  }

  private static boolean isStruct(Variable column) {
    return column.type() instanceof StructType;
  }

  private void recordWhole(Rex expression) {
    record(expression).whole = true;
  }

  /**
   * Records what an expression reads. If it is a column or a nested field, returns the record for
   * that.
   */
  private Use record(Rex expression) {
    if (expression instanceof Variable variable) {
      return uses.computeIfAbsent(variable, _ -> new Use());
    }
    String field = extractedField(expression);
    if (field != null) {
      return record(expression.operands().getFirst()).fields.computeIfAbsent(field, _ -> new Use());
    }
    expression.operands().forEach(this::recordWhole);
    return new Use();
  }

  /**
   * Returns the name of the field that an expression extracts, as the struct spells it, or null for
   * any other expression.
   */
  private static @Nullable String extractedField(Rex expression) {
    if (expression instanceof Call call
        && call.is(EXTRACT)
        && call.operand(0).type() instanceof StructType struct
        && call.operand(1) instanceof Literal literal
        && literal.value() instanceof String name) {
      List<Field> matches =
          Lists.filter(struct.fields(), field -> field.name().equalsIgnoreCase(name));
      return matches.size() == 1 ? matches.getFirst().name() : null;
    }
    return null;
  }

  private Rel rewrite(Rel node) {
    List<Rel> inputs = Lists.map(node.inputs(), this::rewrite);
    return (node instanceof TableScan scan ? narrow(scan) : node)
        .rebuild(
            inputs, new Rewriter(column -> narrowed.getOrDefault(column, column), this::retype));
  }

  private TableScan narrow(TableScan scan) {
    List<Field> wanted = new ArrayList<>();
    for (Field field : scan.table().columns()) {
      Use use = uses.getOrDefault(scan.columns().get(wanted.size()), new Use());
      wanted.add(new Field(field.name(), use.narrow(field.type())));
    }
    Table table =
        wanted.equals(scan.table().columns()) ? scan.table() : scan.table().narrow(wanted);
    List<Type> types = Field.types(table.columns());
    for (int i = 0; i < types.size(); i++) {
      Variable column = scan.columns().get(i);
      if (!types.get(i).equals(column.type())) {
        narrowed.put(column, new Variable(column.qualifier(), column.name(), types.get(i)));
      }
    }
    return scan.withTable(table);
  }

  private Rex retype(Rex expression) {
    if (expression instanceof Variable column) {
      return narrowed.getOrDefault(column, column);
    }
    Rex rewritten = expression.mapOperands(this::retype);
    return extractedField(rewritten) == null
        ? rewritten
        : Rexes.call(EXTRACT, rewritten.operands());
  }
}
