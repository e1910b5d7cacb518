package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.state.AggregateWorkspace;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.RuntimeFilter;
import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One run of a {@link HashAggregate}. Where one grouping set has all the keys of another, the
 * coarser set is computed from the groups of the finer one while those are emitted. Only the finest
 * sets read the input. If a call has DISTINCT, all sets read the input.
 */
final class AggregateRun {
  private final HashAggregate operator;
  private final OperatorContext context;
  private final PerWorker<ResultWriter> writers;
  private final List<Node> roots = new ArrayList<>();
  private volatile boolean stopped;

  private record Node(GroupingSet set, List<Node> coarser) {}

  AggregateRun(HashAggregate operator, OperatorContext context) {
    this.operator = operator;
    this.context = context;
    List<Type> types = operator.input().types();
    StateLayout states = new StateLayout(operator.calls(), types);
    // Spilled states still refer to the state heap, so that heap cannot be spilled. It is in
    // pageable memory instead.
    Allocator pageable = context.memory().pageable();
    StateHeap heap = new StateHeap(pageable);
    Supplier<AggregateWorkspace> workspaces =
        () -> new AggregateWorkspace(heap.newWriter(), pageable, context::checkCancelled);

    PerWorker<AggregationScratch> scratches =
        new PerWorker<>(
            context.threads(), _ -> new AggregationScratch(workspaces.get(), context.batchSize()));
    writers =
        new PerWorker<>(
            context.threads(), _ -> new ResultWriter(operator, states, workspaces.get()));
    arrange(
        keys -> new GroupingSet(keys, types, states, context, scratches),
        states.distinctInputs().isEmpty());
  }

  void run(Pipeline output) {
    List<RuntimeFilter> filters = context.filters().stream().filter(this::isOnCommonKey).toList();
    List<RuntimeFilter> onInput =
        filters.stream().map(filter -> filter.on(operator.keys().get(filter.column()))).toList();
    context.drain(operator.input(), onInput, worker -> batch -> add(worker, batch));
    Pipeline checked = RuntimeFilter.enforce(filters, operator.types().size(), context, output);
    roots.forEach(root -> emit(root, checked));
  }

  private void arrange(Function<List<Integer>, GroupingSet> factory, boolean fromFiner) {
    List<List<Integer>> sets =
        operator.groupingSets().stream()
            .map(set -> set.stream().distinct().toList())
            .sorted(Comparator.comparingInt(set -> -set.size()))
            .toList();
    List<Node> nodes = new ArrayList<>();
    for (List<Integer> keys : sets) {
      Node node = new Node(factory.apply(keys), new ArrayList<>());
      nodes.reversed().stream()
          .filter(finer -> fromFiner && finer.set().keys().containsAll(keys))
          .findFirst()
          .map(Node::coarser)
          .orElse(roots)
          .add(node);
      nodes.add(node);
    }
  }

  private boolean isOnCommonKey(RuntimeFilter filter) {
    List<Integer> keys = operator.keys();
    return filter.column() < keys.size()
        && operator.groupingSets().stream()
            .allMatch(set -> set.contains(keys.get(filter.column())));
  }

  private boolean add(Worker worker, Batch batch) {
    for (Node root : roots) {
      root.set().add(worker, batch);
    }
    return true;
  }

  private void emit(Node node, Pipeline output) {
    if (!stopped && !output.isSatisfied()) {
      node.set().finish(groups -> context.emit(new Emitter(node, groups), output));
      node.coarser().forEach(coarser -> emit(coarser, output));
    }
  }

  private final class Emitter implements Source {
    private final Node node;
    private final Groups groups;

    Emitter(Node node, Groups groups) {
      this.node = node;
      this.groups = groups;
    }

    @Override
    public int morselCount() {
      return groups.partCount();
    }

    @Override
    public Producer newProducer(Worker worker) {
      return (part, output) -> groups.read(worker, part, batch -> push(worker, batch, output));
    }

    private boolean push(Worker worker, GroupBatch batch, BatchConsumer output) {
      for (Node coarser : node.coarser()) {
        coarser.set().add(worker, node.set(), batch);
      }
      boolean wanted = output.push(writers.get(worker).write(node.set().keys(), batch));
      if (!wanted) {
        stopped = true;
      }
      return wanted;
    }
  }
}
