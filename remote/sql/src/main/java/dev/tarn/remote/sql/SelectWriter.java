package dev.tarn.remote.sql;

import dev.tarn.api.table.Domain;
import dev.tarn.api.type.Layout;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.Sort;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Writes the nodes of one plan, from the leaves up. Each method returns a new {@link Select}, in
 * which at least the needed variables are in reach, or throws a {@link NotSendableException}.
 */
public final class SelectWriter {
  private static final int MAX_VALUES_ROWS = 100;
  private static final int MAX_COLUMNS = 1600;

  private final Dialect dialect;
  private final SelectNester nesting;
  private final Set<Variable> plainText = new HashSet<>();
  private final Map<Cte, String> cteNames = new HashMap<>();

  /**
   * The variables whose computation can raise an error. A join's filter on them must not be
   * evaluated before the query's own conditions.
   */
  private final Set<Variable> fallible = new HashSet<>();

  public SelectWriter(Dialect dialect) {
    this.dialect = dialect;
    nesting = new SelectNester(dialect);
  }

  /** All rows of a table, with a variable for each of its columns. */
  public Select table(Source source, List<Variable> variables) {
    String alias = nesting.alias("t");
    Select select = new Select(source.name() + " " + alias);
    select.sources.add(source.name());
    for (int i = 0; i < variables.size(); i++) {
      Source.SourceColumn column = source.columns().get(i);
      select.columns.put(
          variables.get(i), column.conversion().apply(alias + "." + dialect.quote(column.name())));
      if (column.plainText()) {
        plainText.add(variables.get(i));
      }
    }
    return select;
  }

  /** Reads a CTE, given the SELECT of its plan. */
  public Select reader(CteScan scan, Select definition) {
    dialect.require(Dialect.Feature.CTES, "a CTE with several readers");
    Cte cte = scan.cte();
    if (Lists.any(cte.plan().nodes(), SelectWriter::variesByRun)) {
      dialect.require(
          Dialect.Feature.CTES_COMPUTED_ONCE, "a CTE whose readers must see the same rows");
    }
    List<Variable> columns =
        Lists.filter(Lists.distinct(cte.columns()), cte.plan().outputSet()::contains);
    String name = cteNames.computeIfAbsent(cte, _ -> nesting.alias("shared"));
    Select select = nesting.from(name, scan.outputs(), scan.sources());
    select.reads(definition);
    select.ctes.put(cte, name + " AS (" + nesting.text(definition, columns, columns, false) + ")");
    fallible.addAll(Lists.any(columns, fallible::contains) ? scan.outputs() : List.of());
    return select;
  }

  private static boolean variesByRun(Rel node) {
    return node instanceof Limit
        || node instanceof Window
        || (node instanceof Aggregate aggregate
            && Lists.any(
                aggregate.measures(),
                measure ->
                    Lists.any(measure.arguments(), each -> each.type().layout() == Layout.DOUBLE)));
  }

  /** Any node that is no scan, given the SELECTs of its inputs. */
  public Select node(Rel node, List<Select> inputs, Set<Variable> wanted) {
    Set<Variable> needed = node.neededFromInputs(wanted);
    if (needed.size() > MAX_COLUMNS) {
      throw new NotSendableException("more than " + MAX_COLUMNS + " columns");
    }
    Select select =
        switch (node) {
          case Filter filter -> filter(inputs.getFirst(), filter.conditions(), needed);
          case Project project -> project(project, inputs.getFirst(), needed);
          case Join join ->
              new JoinWriter(dialect, nesting).write(join, inputs.get(0), inputs.get(1), needed);
          case Aggregate aggregate -> aggregate(aggregate, inputs.getFirst(), needed);
          case Window window -> window(window, inputs.getFirst(), needed);
          case Sort sort -> sort(sort, inputs.getFirst(), needed);
          case Limit limit -> limit(limit, inputs.getFirst(), needed);
          case SetOperation union when union.isUnionAll() -> union(union, inputs);
          case Rows rows -> values(rows);
          default -> throw new NotSendableException("the step " + node.getRelTypeName());
        };
    if (select.length() > ExpressionWriter.MAX_LENGTH) {
      throw new NotSendableException("a longer query");
    }
    return select;
  }

  private Select filter(Select input, List<Rex> conditions, Set<Variable> needed) {
    Select select = nesting.open(input, needed, Rexes.variables(conditions));
    ExpressionWriter writer = new ExpressionWriter(dialect, select);
    for (Rex condition : conditions) {
      select.where.add(writer.guarded(condition, select.guards));
      select.guards.add(writer.condition(condition));
    }
    return select;
  }

  private Select project(Project project, Select input, Set<Variable> needed) {
    List<Rex> computed = Lists.filter(project.expressions(), each -> !(each instanceof Variable));
    Select before =
        computed.isEmpty() ? input : nesting.open(input, needed, Rexes.variables(computed));
    ExpressionWriter writer = new ExpressionWriter(dialect, before);
    Select select = before.copy();
    project
        .definitions()
        .forEach(
            (output, expression) -> {
              if (!(expression instanceof Variable)) {
                dialect.require(Dialect.Feature.EXPRESSIONS, "a computed column");
                if (!dialect.computes(output.type())) {
                  throw new NotSendableException("computing the type " + output.type());
                }
              }
              select.columns.put(output, writer.anyValue(expression));
              if (!(expression instanceof Variable source) || before.computed.contains(source)) {
                select.computed.add(output);
              }
              if (Rexes.canFail(expression) || expression.readsAny(fallible)) {
                fallible.add(output);
              }
            });
    return select;
  }

  private Select aggregate(Aggregate aggregate, Select input, Set<Variable> needed) {
    Select rows = nesting.unordered(input, needed, Set.copyOf(aggregate.keys()));
    ExpressionWriter writer = new ExpressionWriter(dialect, rows);
    Function<List<Variable>, String> list =
        keys -> String.join(", ", Lists.map(keys, writer::value));
    Select select = rows.copy();
    select.columns.keySet().retainAll(aggregate.keys());
    select.finished = true;
    if (aggregate.groupingSets().isEmpty()) {
      select.grouping =
          aggregate.keys().isEmpty() ? "" : " GROUP BY " + list.apply(aggregate.keys());
    } else {
      dialect.require(
          aggregate.hasTotal() ? Dialect.Feature.GRAND_TOTALS : Dialect.Feature.GROUPING_SETS,
          "these grouping sets");
      if (!Lists.all(
              aggregate.keys(),
              key -> Lists.any(aggregate.groupingSets(), set -> set.contains(key)))
          || Lists.distinct(Lists.map(aggregate.keys(), writer::value)).size()
              < aggregate.keys().size()) {
        throw new NotSendableException("these grouping sets");
      }

      select.grouping =
          " GROUP BY GROUPING SETS ("
              + String.join(
                  ", ", Lists.map(aggregate.groupingSets(), set -> "(" + list.apply(set) + ")"))
              + ")";
    }
    for (Measure measure : aggregate.measures()) {
      if (measure.function().equals("grouping") && aggregate.groupingSets().isEmpty()) {
        throw new NotSendableException("GROUPING without grouping sets");
      }
      select.compute(measure.result(), new MeasureWriter(dialect, writer).aggregate(measure, ""));
    }
    return select;
  }

  private Select window(Window window, Select input, Set<Variable> needed) {
    dialect.require(Dialect.Feature.WINDOWS, "a window function");
    if (!input.order.isEmpty()) {
      throw new NotSendableException("a window function over sorted rows");
    }
    Select select = nesting.open(input, needed, Rexes.variables(window.expressions()));
    MeasureWriter writer = new MeasureWriter(dialect, new ExpressionWriter(dialect, select));
    Map<Variable, Rex> definitions = new HashMap<>();
    for (Rel below = window.input();
        below instanceof Project || below instanceof Window;
        below = below.input()) {
      if (below instanceof Project project) {
        project
            .definitions()
            .forEach(
                (output, value) -> {
                  if (value instanceof Literal) {
                    definitions.put(output, value);
                  }
                });
      }
    }
    window
        .items()
        .forEach(
            item ->
                select.compute(
                    item.measure().result(), writer.windowed(window, item, definitions)));
    select.finished = true;
    return select;
  }

  private Select sort(Sort sort, Select input, Set<Variable> needed) {
    dialect.require(Dialect.Feature.SORTING, "ORDER BY");
    Select select = nesting.open(input, needed, Set.copyOf(sort.expressions()));
    ExpressionWriter writer = new ExpressionWriter(dialect, select);
    sort.expressions().forEach(writer::value);
    select.order = sort.keys();
    return select;
  }

  private Select limit(Limit limit, Select input, Set<Variable> needed) {
    dialect.require(Dialect.Feature.LIMITS, "LIMIT");
    boolean counted = limit.count() != Limit.NONE;
    if ((counted ? limit.end() : limit.offset()) > Integer.MAX_VALUE) {
      throw new NotSendableException("a LIMIT beyond 32 bits");
    }
    Select select = input.limit.isEmpty() ? input.copy() : nesting.wrap(input, needed);
    select.limit =
        (counted ? " LIMIT " + limit.count() : "")
            + (limit.offset() == 0 ? "" : " OFFSET " + limit.offset());
    select.finished = true;
    return select;
  }

  private Select union(SetOperation union, List<Select> inputs) {
    if (Lists.any(inputs, input -> !input.order.isEmpty())) {
      throw new NotSendableException("UNION ALL of sorted rows");
    }
    for (Variable output : union.outputs()) {
      if (!dialect.computes(output.type())) {
        throw new NotSendableException("UNION ALL of the type " + output.type());
      }
    }
    List<String> branches = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      List<Variable> columns = union.columns().get(i);
      branches.add(
          nesting.text(
              nesting.open(inputs.get(i), Set.copyOf(columns), Set.of()),
              columns,
              union.outputs(),
              false));
    }
    Select select =
        nesting.from(
            "(" + String.join(" UNION ALL ", branches) + ")", union.outputs(), union.outputs());
    inputs.forEach(select::reads);
    fallible.addAll(
        Lists.any(union.expressions(), fallible::contains) ? union.outputs() : List.of());
    return select;
  }

  private Select values(Rows values) {
    dialect.require(Dialect.Feature.EXPRESSIONS, "VALUES");
    List<Variable> outputs = values.outputs();
    if (values.rows().size() > MAX_VALUES_ROWS
        || !Lists.all(outputs, each -> dialect.computes(each.type()))) {
      throw new NotSendableException("these VALUES");
    }
    ExpressionWriter writer = new ExpressionWriter(dialect, new Select(""));
    List<List<Rex>> rows =
        values.rows().isEmpty()
            ? List.of(Lists.<Variable, Rex>map(outputs, each -> Literal.nullOf(each.type())))
            : values.rows();
    StringJoiner branches = new StringJoiner(" UNION ALL ", "(", ")");
    for (List<Rex> row : rows) {
      StringJoiner cells = new StringJoiner(", ").setEmptyValue("1 AS unused");
      for (int i = 0; i < row.size(); i++) {
        cells.add(writer.value(row.get(i)) + " AS " + nesting.name(outputs.get(i)));
      }
      branches.add("SELECT " + cells);
    }
    Select select = nesting.from(branches.toString(), outputs, outputs);
    if (values.rows().isEmpty()) {
      select.where.add("(1 = 0)");
    }
    return select;
  }

  /** Whether {@link #narrowed} may send a set of this variable's values. */
  public boolean canNarrow(Variable variable) {
    return !fallible.contains(variable)
        && (dialect.computes(variable.type()) || plainText.contains(variable));
  }

  /**
   * Adds a condition that keeps at least the rows whose variable is in a domain. If that cannot be
   * written, all rows are kept.
   */
  public Select narrowed(Select input, Variable variable, Domain domain, Set<Variable> needed) {
    Select select = nesting.open(input, needed, Set.of(variable));
    String condition =
        canNarrow(variable)
            ? new DomainWriter(dialect, variable.type(), select.column(variable)).write(domain)
            : null;
    if (condition == null) {
      return input;
    }
    select.where.add(condition);
    return select;
  }

  /** The text of the whole query. If no columns are needed, it selects one dummy column. */
  public String query(Select select, List<Variable> columns) {
    String with =
        select.ctes.isEmpty() ? "" : "WITH " + String.join(", ", select.ctes.values()) + " ";
    return with + nesting.text(select, columns, columns, true);
  }
}
