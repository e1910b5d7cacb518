package dev.tarn.planner.unnest;

import dev.tarn.api.type.ScalarType;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Extension;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.RecursiveUnion;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.Series;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.Sort;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Unnest;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import dev.tarn.planner.logical.WorkScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Removes the outer references from the right side of one dependent join. Correlated conditions
 * rise towards the join for as long as they can, and equalities also pass aggregates, windows and
 * limits, as extra keys. Where that is not enough, the plan is closed: joined with the distinct
 * outer values, which then are ordinary columns.
 */
final class Lifter {
  private final OuterValues outer;

  /** The recursions whose rows carry the outer values. */
  private final Set<Object> recursions = new HashSet<>();

  /** For each correlated CTE, the one whose rows carry the outer values. */
  private final Map<Cte, Cte> ctes = new HashMap<>();

  Lifter(OuterValues outer) {
    this.outer = outer;
  }

  Lifted lift(Rel node) {
    if (!outer.areReadBy(node) && !readsClosedRecursion(node)) {
      return Lifted.open(node, List.of());
    }
    return switch (node) {
      case Filter filter -> filter(lift(filter.input()), filter.conditions());
      case Project _, Unnest _, Series _ -> rowByRow(node);
      case Sort sort -> lift(sort.input()).ordered(sort.keys());
      case Limit limit -> limit(limit);
      case Window window -> window(window);
      case Aggregate aggregate -> aggregate.hasTotal() ? total(aggregate) : aggregate(aggregate);
      case Join join when join.kind() == Kind.INNER -> innerJoin(join);
      case Join join -> join.kind() == Kind.FULL ? fullJoin(join) : leftJoin(join);
      case SetOperation union -> union(union, union.columns());
      case RecursiveUnion recursion -> {
        recursions.add(recursion.key());
        yield union(recursion, recursion.columns());
      }
      case WorkScan scan -> {
        List<Variable> copies = outer.newCopies();
        yield closed(new WorkScan(scan.key(), Lists.concat(scan.outputs(), copies)), copies);
      }
      case CteScan scan -> reader(scan);
      case TableScan _, Rows _ -> throw new IllegalStateException("A correlated leaf");
    };
  }

  private boolean readsClosedRecursion(Rel tree) {
    return !recursions.isEmpty()
        && Lists.any(
            tree.nodes(), node -> node instanceof WorkScan scan && recursions.contains(scan.key()));
  }

  private Lifted closed(Rel plan, List<Variable> copies) {
    return Lifted.closed(plan, outer.keys(), copies);
  }

  private Lifted close(Lifted input) {
    return input.isClosed() ? input : joinDomain(Kind.INNER, input);
  }

  private Lifted joinDomain(Kind kind, Lifted input) {
    Rel domain = outer.newDomain();
    List<Rex> conditions = onCopies(input.conditions(), domain.outputs());
    return closed(new Join(kind, domain, input.plan(), conditions), domain.outputs())
        .ordered(input.order());
  }

  private List<Rex> onCopies(List<Rex> expressions, List<Variable> copies) {
    return Lists.map(expressions, outer.readingCopies(copies));
  }

  /** A correlated CTE is computed once for each outer value, for all its readers together. */
  private Lifted reader(CteScan scan) {
    Cte original = scan.cte();
    Cte cte = ctes.get(original);
    if (cte == null) {
      Lifted rows = close(lift(original.plan()));
      List<Variable> columns = Lists.concat(original.columns(), rows.copies());
      cte = new Cte(original.name(), rows.plan(), columns, original.materialization());
      ctes.put(original, cte);
    }
    List<Variable> added = cte.columns().subList(original.columns().size(), cte.columns().size());
    List<Variable> copies = outer.newCopies();
    return closed(
        new CteScan(cte, Lists.concat(scan.sources(), added), Lists.concat(scan.outputs(), copies)),
        copies);
  }

  /** An equivalent in which each outer row selects one whole group of rows with equal keys. */
  Lifted keyed(Lifted input) {
    Extension keys = new Extension(input.plan());
    Set<Variable> inner = input.plan().outputSet();
    List<Rex> conditions = new ArrayList<>();
    for (Rex condition : input.conditions()) {
      Comparison key = Comparison.against(condition, inner);
      if (!condition.readsAny(inner)) {
        conditions.add(condition);
      } else if (key != null && key.operator().isEquality() && Rexes.isHarmless(key.right())) {
        conditions.add(key.call(key.left(), keys.variable(key.right(), "key")));
      } else {
        return close(input);
      }
    }
    return new Lifted(keys.build(), conditions, input.copies(), input.order());
  }

  private Lifted filter(Lifted rows, List<Rex> conditions) {
    // A volatile condition is tested once for each row and outer row, and so cannot move.
    boolean stays =
        Lists.any(conditions, each -> outer.areReadBy(each) && !Rexes.isDeterministic(each));
    Lifted input = stays ? close(rows) : rows;
    if (input.isClosed()) {
      return input.with(Filter.of(input.plan(), onCopies(conditions, input.copies())));
    }
    List<Rex> lifted = new ArrayList<>(input.conditions());
    List<Rex> kept = new ArrayList<>();
    for (Rex condition : Rexes.parts(Form.AND, conditions)) {
      boolean waits = !lifted.isEmpty() && Rexes.canFail(condition);
      (waits || outer.areReadBy(condition) ? lifted : kept).add(condition);
    }
    return Lifted.open(Filter.of(input.plan(), kept), lifted).ordered(input.order());
  }

  /** An expression that can fail must not see rows that no outer row selects. */
  private Lifted rowByRow(Rel node) {
    Lifted input = lift(node.input());
    Rel rewritten = node;
    if (Lists.any(node.expressions(), each -> outer.areReadBy(each) || Rexes.canFail(each))) {
      input = close(input);
      rewritten = node.mapExpressions(outer.readingCopies(input.copies()));
    }
    return input.with(
        rewritten instanceof Project project
            ? project.alsoKeeping(
                input.plan(), Lists.concat(input.keys(), OrderKey.variables(input.order())))
            : rewritten.withInput(input.plan()));
  }

  private Lifted limit(Limit limit) {
    Lifted input = keyed(lift(limit.input()));
    Variable number = new Variable("row_number", ScalarType.BIGINT);
    List<Rex> bounds = new ArrayList<>();
    bounds.add(Rexes.predicate("<=", number, Literal.bigint(limit.end())));
    if (limit.offset() > 0) {
      bounds.add(Rexes.predicate(">", number, Literal.bigint(limit.offset())));
    }
    return input.with(
        new Filter(Window.rowNumber(input.plan(), input.keys(), input.order(), number), bounds));
  }

  private Lifted window(Window window) {
    Lifted input = keyed(lift(window.input()));
    List<Variable> partition = Lists.concat(input.keys(), window.partition());
    return input.with(new Window(input.plan(), partition, window.order(), window.items()));
  }

  private Lifted aggregate(Aggregate aggregate) {
    Lifted input = lift(aggregate.input());
    // A key of some grouping sets only cannot also be a key of all.
    input = aggregate.groupingSets().isEmpty() ? keyed(input) : close(input);
    return input
        .with(aggregate.within(input.keys(), input.plan(), aggregate.measures()))
        .ordered(List.of());
  }

  /**
   * A total has a row even for outer values without input, so each gets a row that no measure sees.
   */
  private Lifted total(Aggregate aggregate) {
    Lifted rows = lift(aggregate.input());
    Extension marked = new Extension(rows.plan());
    Variable real = marked.variable(Literal.TRUE, "found");
    Lifted input = joinDomain(Kind.LEFT, rows.with(marked.build()));
    List<Measure> measures = Lists.map(aggregate.measures(), measure -> onlyOn(real, measure));
    List<Rex> exists = new ArrayList<>();
    if (!aggregate.keys().isEmpty()) {
      Measure count = new Measure(new Variable("rows", ScalarType.BIGINT), "count", List.of(real));
      measures.add(count);
      List<Rex> isTotal = new ArrayList<>();
      for (Variable key : aggregate.keys()) {
        Variable absent = new Variable("grouping(" + key.name() + ")", ScalarType.BIGINT);
        measures.add(new Measure(absent, "grouping", List.of(key)));
        isTotal.add(Rexes.predicate("=", absent, Literal.bigint(1)));
      }
      Rex hasRows = Rexes.predicate(">", count.result(), Literal.bigint(0));
      exists.add(Rexes.or(List.of(hasRows, Rexes.and(isTotal))));
    }
    Rel groups = aggregate.within(input.copies(), input.plan(), measures);
    return closed(Filter.of(groups, exists), input.copies());
  }

  /** A measure's own FILTER is NULL in a padded row already. */
  private static Measure onlyOn(Variable real, Measure measure) {
    return measure.filter() != null || measure.isGrouping() ? measure : measure.withFilter(real);
  }

  private Lifted innerJoin(Join join) {
    Lifted left = lift(join.left());
    Lifted right = lift(join.right());
    Rel product = new Join(Kind.INNER, left.plan(), right.plan(), List.of());
    Lifted result =
        left.isClosed() || right.isClosed()
            ? filter(
                closed(product, (left.isClosed() ? left : right).copies()),
                (left.isClosed() ? right : left).conditions())
            : Lifted.open(product, Lists.concat(left.conditions(), right.conditions()));
    return filter(result, join.conditions());
  }

  /** A join that treats each left row by itself. */
  private Lifted leftJoin(Join join) {
    Lifted left = lift(join.left());
    Lifted right = lift(join.right());
    if (join.kind().isAsof()) {
      right = keyed(right);
    }
    Rel joined =
        join.with(left.plan(), right.plan(), Lists.concat(right.conditions(), join.conditions()));
    if (join.kind() != Kind.SINGLE && !Lists.any(joined.expressions(), outer::areReadBy)) {
      return left.with(joined);
    }
    left = close(left);
    return left.with(
        joined
            .mapExpressions(outer.readingCopies(left.copies()))
            .withInputs(List.of(left.plan(), right.plan())));
  }

  private Lifted fullJoin(Join join) {
    Lifted left = close(lift(join.left()));
    Lifted right = close(lift(join.right()));
    List<Rex> conditions =
        Lists.concat(
            SetOperations.same(left.copies(), right.copies()),
            onCopies(join.conditions(), left.copies()));
    List<Variable> copies = outer.newCopies();
    List<Rex> either = new ArrayList<>();
    for (int i = 0; i < copies.size(); i++) {
      either.add(Rexes.coalesce(left.copies().get(i), right.copies().get(i)));
    }
    Rel joined = join.with(left.plan(), right.plan(), conditions);
    return closed(Project.extend(joined, copies, either), copies);
  }

  private Lifted union(Rel union, List<List<Variable>> columns) {
    List<Rel> branches = new ArrayList<>();
    List<List<Variable>> widened = new ArrayList<>();
    for (Rel input : union.inputs()) {
      Lifted branch = close(lift(input));
      widened.add(Lists.concat(columns.get(branches.size()), branch.copies()));
      branches.add(branch.plan());
    }
    List<Variable> copies = outer.newCopies();
    List<Variable> outputs = Lists.concat(union.outputs(), copies);
    return closed(
        union instanceof RecursiveUnion recursion
            ? new RecursiveUnion(recursion.key(), recursion.all(), branches, widened, outputs)
            : SetOperation.unionAll(branches, widened, outputs),
        copies);
  }
}
