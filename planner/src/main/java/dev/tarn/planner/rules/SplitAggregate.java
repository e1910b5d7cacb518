package dev.tarn.planner.rules;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.AggregateRegistry;
import dev.tarn.exec.aggregate.AggregateTraits.Split;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.AggregateInput;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Extension;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An aggregate in two steps: a partial one on the side of a {@link JoinCut}, and a total one. */
final class SplitAggregate {

  /** A call over expressions of the side, with at most one filter. */
  private record Part(String function, List<Rex> arguments, List<Rex> filter) {}

  private final Aggregate aggregate;
  private final AggregateInput input;
  private final JoinCut cut;
  private final Set<Variable> side;

  private final Map<Part, Variable> partials = new LinkedHashMap<>();
  private final Map<Rex, Variable> keys = new LinkedHashMap<>();

  /** What is computed from the joined rows, for the total aggregate. */
  private final Map<Variable, Rex> joined = new LinkedHashMap<>();

  private final List<Measure> totals = new ArrayList<>();
  private final List<Rex> results = new ArrayList<>();
  private int choices;
  private boolean possible = true;

  SplitAggregate(Aggregate aggregate, AggregateInput input, JoinCut cut) {
    this.aggregate = aggregate;
    this.input = input;
    this.cut = cut;
    side = cut.side().outputSet();

    cut.conditions().forEach(this::keepColumns);
    for (Variable key : aggregate.keys()) {
      joined.put(key, groupKey(key.replace(input.definitions()), key.name()));
      results.add(key);
    }
    aggregate.measures().forEach(measure -> results.add(result(measure)));
  }

  static boolean isSplittable(Measure measure) {
    Split split = measure.traits().split();
    return split != Split.NONE
        && !measure.distinct()
        && measure.order().isEmpty()
        && (split != Split.SUM_OVER_COUNT || hasSafeSum(measure.arguments().getFirst().type()));
  }

  private static Split splitOf(String function) {
    return AggregateRegistry.traits(function).split();
  }

  private static boolean hasSafeSum(Type type) {
    return type.layout() == Layout.LONG && type != ScalarType.NULL;
  }

  /** The values among which an argument chooses: the results of a CASE, or else only itself. */
  static List<Rex> alternatives(Rex argument) {
    return argument instanceof Call call && call.form() == Form.CASE
        ? call.caseResults()
        : List.of(argument);
  }

  boolean isPossible() {
    return possible
        && !keys.isEmpty()
        && Lists.all(keys.keySet(), key -> key.type().equalMeansSame());
  }

  /** The keys of the partial aggregate. */
  List<Rex> keys() {
    return List.copyOf(keys.keySet());
  }

  int partialCount() {
    return partials.size();
  }

  /** How many conditions are tested once for each partial group, rather than for each row. */
  int choiceCount() {
    return choices;
  }

  private Rex keepColumns(Rex expression) {
    for (Variable column : expression.variables()) {
      if (side.contains(column)) {
        keys.put(column, column);
      }
    }
    return expression;
  }

  private Rex groupKey(Rex key, String name) {
    return key instanceof Call && !cut.padded() && key.readsOnly(side) && Rexes.isHarmless(key)
        ? keys.computeIfAbsent(key, _ -> new Variable(name, key.type()))
        : keepColumns(key);
  }

  private Rex result(Measure measure) {
    Split split = measure.traits().split();
    if (split == Split.TOTAL_ONLY) {
      totals.add(measure);
      return measure.result();
    }
    List<Rex> arguments = input.resolve(measure.arguments());
    List<Rex> filter = input.filterOf(measure);
    if (split != Split.SUM_OVER_COUNT) {
      return Rexes.cast(
          total(new Part(measure.function(), arguments, filter)), measure.result().type());
    }
    // The sum and the count are exact, so the quotient is rounded once, as in AVG.
    Rex sum = total(new Part("sum", arguments, filter));
    Rex count = total(new Part("count", arguments, filter));
    Rex some = Rexes.predicate(">", count, Literal.bigint(0));
    Type type = measure.result().type();
    List<Rex> operands =
        type instanceof DecimalType
            ? List.of(sum, Rexes.cast(count, TypeRules.asDecimal(count.type())))
            : List.of(Rexes.cast(sum, type), Rexes.cast(count, type));
    Rex mean = new Call("/", type, operands);
    return Rexes.choose(some, mean, Literal.nullOf(mean.type()));
  }

  /** Sums the partial counts and sums, and gives the result the type that the call has. */
  private Rex total(Part call) {
    Rex part =
        isOnSide(Lists.concat(call.arguments(), call.filter()))
            ? partial(call)
            : chosenPartial(call);
    Variable argument =
        part instanceof Variable plain ? plain : new Variable(call.function(), part.type());
    joined.put(argument, part);
    boolean counts = splitOf(call.function()) == Split.ADD_COUNTS;
    Variable total = resultOf(counts ? "sum" : call.function(), List.of(argument));
    totals.add(new Measure(total, total.name(), List.of(argument)));
    Rex value = Rexes.cast(total, part.type());
    return counts ? Rexes.coalesce(value, Literal.bigint(0)) : value;
  }

  private boolean isOnSide(List<Rex> expressions) {
    return Lists.all(expressions, each -> each.readsOnly(side));
  }

  private Variable partial(Part call) {
    List<Rex> read = Lists.concat(call.arguments(), call.filter());
    Variable result =
        partials.computeIfAbsent(call, _ -> resultOf(call.function(), call.arguments()));
    // The partial aggregate also sees rows that the join will drop.
    possible &=
        isOnSide(read)
            && Lists.all(read, each -> OverflowAnalysis.canCompute(each, cut.side()))
            && (splitOf(call.function()) != Split.ADD_SUMS
                || OverflowAnalysis.canSum(call.arguments().getFirst(), result.type(), cut.side()));
    // A padded row must add nothing, as it does only to a measure of a plain column.
    possible &= !cut.padded() || (!read.isEmpty() && Lists.all(read, Variable.class::isInstance));
    return result;
  }

  private static Variable resultOf(String function, List<Rex> arguments) {
    return new Variable(
        function,
        AggregateRegistry.resolve(function, Lists.map(widened(function, arguments), Rex::type))
            .resultType());
  }

  /** The sum of INTEGERs is a BIGINT, which billions of dropped rows could overflow. */
  private static List<Rex> widened(String function, List<Rex> arguments) {
    return splitOf(function) == Split.ADD_SUMS && arguments.getFirst().type() == ScalarType.INTEGER
        ? List.of(Rexes.cast(arguments.getFirst(), ScalarType.BIGINT))
        : arguments;
  }

  /**
   * A call whose CASE or FILTER reads the other side chooses among partial results. These also
   * cover rows that the conditions leave out, so nothing in them may fail.
   */
  private Rex chosenPartial(Part call) {
    possible &= !cut.padded();
    Rex chosen;
    if (call.arguments().isEmpty()) {
      chosen = partial(new Part(call.function(), List.of(), List.of()));
    } else if (call.arguments().getFirst() instanceof Call choice && choice.form() == Form.CASE) {
      List<Rex> operands = new ArrayList<>();
      for (Rex operand : choice.operands()) {
        boolean isCondition =
            operands.size() % 2 == 0 && operands.size() < choice.operands().size() - 1;
        operands.add(isCondition ? condition(operand) : alternative(call.function(), operand));
      }
      chosen = new Call(Form.CASE, operands.getLast().type(), operands);
    } else {
      chosen = alternative(call.function(), call.arguments().getFirst());
    }
    if (call.filter().isEmpty()) {
      return chosen;
    }
    return Rexes.choose(condition(call.filter().getFirst()), chosen, Literal.nullOf(chosen.type()));
  }

  private Rex condition(Rex test) {
    choices++;
    return keepColumns(test);
  }

  private Rex alternative(String function, Rex value) {
    if (value instanceof Literal literal && literal.value() == null) {
      return Literal.nullOf(resultOf(function, List.of(value)).type());
    }
    possible &=
        Rexes.isHarmless(value)
            && (splitOf(function) != Split.ADD_SUMS || value.type().layout() == Layout.LONG);
    return partial(new Part(function, List.of(value), List.of()));
  }

  /** A count takes the argument of the sum beside it, so that the two share a state. */
  private List<Rex> arguments(Part call) {
    boolean besideSum =
        splitOf(call.function()) == Split.ADD_COUNTS
            && partials.containsKey(new Part("sum", call.arguments(), call.filter()));
    return widened(besideSum ? "sum" : call.function(), call.arguments());
  }

  Rel build() {
    List<Variable> computed = Lists.filter(keys.values(), key -> !side.contains(key));
    List<Rex> definitions = Lists.filter(keys.keySet(), Call.class::isInstance);
    Extension below = new Extension(Project.extend(cut.side(), computed, definitions));
    List<Measure> measures = new ArrayList<>();
    partials.forEach(
        (call, result) ->
            measures.add(below.measure(result, call.function(), arguments(call), call.filter())));
    Rel rows =
        cut.rejoin().apply(new Aggregate(below.build(), List.copyOf(keys.values()), measures));
    rows = new Project(rows, List.copyOf(joined.keySet()), List.copyOf(joined.values()));
    return new Project(aggregate.within(List.of(), rows, totals), aggregate.outputs(), results);
  }
}
