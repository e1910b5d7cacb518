package dev.tarn.exec.aggregate;

import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.state.Count;
import dev.tarn.exec.aggregate.state.StateKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The aggregate states that each group needs for a list of calls, and their offsets after the
 * group's key.
 */
final class StateLayout {
  /** The input of a state, as columns of the operator's input. See {@link AggregateCall}. */
  record Input(List<Integer> arguments, boolean distinct, int filter) {}

  /** One state of each group. */
  record Part(StateKind kind, Input input, int offset) {}

  /** A call, and the offset of the state that its function reads. */
  record Result(AggregateFunction function, List<Integer> arguments, int offset) {}

  /** The layout of groups that are only keys. */
  static final StateLayout EMPTY = new StateLayout(List.of(), List.of());

  private final List<Part> parts = new ArrayList<>();
  private final Map<Input, List<Part>> partsByInput = new LinkedHashMap<>();
  private final Result[] results;
  private int words;

  StateLayout(List<AggregateCall> calls, List<Type> inputTypes) {
    results = new Result[calls.size()];
    // Counts are added last, because they can often reuse the count in another state.
    IntStream.range(0, calls.size())
        .boxed()
        .sorted(Comparator.comparing(i -> isCount(calls.get(i).function().state())))
        .forEach(i -> results[i] = add(withoutOrder(calls.get(i), inputTypes)));
  }

  private static AggregateCall withoutOrder(AggregateCall call, List<Type> inputTypes) {
    return call.ordersRepeatsApart()
        ? call.withoutOrderOrDistinct(inputTypes)
        : call.withoutOrder(inputTypes);
  }

  int words() {
    return words;
  }

  List<Part> parts() {
    return parts;
  }

  /** One for each call. */
  List<Result> results() {
    return List.of(results);
  }

  /** The different inputs of calls with DISTINCT. */
  List<Input> distinctInputs() {
    return partsByInput.keySet().stream().filter(Input::distinct).toList();
  }

  boolean isHolistic() {
    return parts.stream().anyMatch(part -> part.kind().has(StateKind.Trait.HOLISTIC));
  }

  private Result add(AggregateCall call) {
    AggregateFunction function = call.function();
    List<Integer> arguments = call.arguments();
    if (function.name().equals(GeneralAggregates.GROUPING)) {
      return new Result(function, arguments, 0);
    }
    boolean distinct = call.distinct() && !function.ignoresRepeats();
    Part part = part(function.state(), new Input(arguments, distinct, call.filter()));
    return new Result(function, arguments, part.offset());
  }

  private Part part(StateKind kind, Input input) {
    List<Part> candidates = partsByInput.computeIfAbsent(input, _ -> new ArrayList<>());
    for (Part part : candidates) {
      if (part.kind().name().equals(kind.name())
          || (isCount(kind) && part.kind().has(StateKind.Trait.COUNTS))) {
        return part;
      }
    }
    Part part = new Part(kind, input, words);
    words += kind.words();
    parts.add(part);
    candidates.add(part);
    return part;
  }

  private static boolean isCount(StateKind kind) {
    return kind.name().equals(Count.KIND.name());
  }
}
