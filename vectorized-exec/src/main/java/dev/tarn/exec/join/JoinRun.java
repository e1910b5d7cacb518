package dev.tarn.exec.join;

import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.RuntimeFilter;
import dev.tarn.exec.spill.SpilledRows;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One run of a join. If the build side does not fit in memory, both sides are partitioned into
 * temporary files by the hashes of their keys, and each pair of partitions is joined in the same
 * way. Rows that hashing cannot split are joined in pageable memory. Those are the rows of a single
 * key, or all rows if the join has no equality.
 */
final class JoinRun {
  /** An input with the runtime filters for it. */
  record Input(Operator rows, List<RuntimeFilter> runtimeFilters) {}

  private final String name;
  private final JoinShape shape;
  private final OperatorContext context;
  private final Pipeline output;

  JoinRun(String name, JoinShape shape, OperatorContext context, Pipeline output) {
    this.name = name;
    this.shape = shape;
    this.context = context;
    this.output = output;
  }

  void run(Input build, Input probe) {
    join(build, probe, 0, shape.equalities() > 0);
  }

  /**
   * At levels above 0, the build side comes from a partition, and its columns are already the
   * stored fields.
   */
  private void join(Input build, Input probe, int level, boolean maySplit) {
    try (MemoryAccount files = context.memory().child()) {
      JoinPartitions builds = JoinPartitions.ofBuildSide(name, shape, level, context, files);
      try (MemoryAccount memory = context.memory().pageable()) {
        OperatorContext inMemory = context.with(memory);
        BuildInput input = new BuildInput(shape.fields, inMemory);
        SpillingBuildSink sink =
            new SpillingBuildSink(input, level > 0, maySplit ? builds : null, inMemory);
        context.drain(build.rows, build.runtimeFilters, sink);
        if (!sink.hasOverflowed()) {
          joinInMemory(input, probe, inMemory);
          return;
        }
      }
      JoinPartitions probes = builds.forProbeSide();
      context.drain(probe.rows, probe.runtimeFilters, probes);
      joinParts(builds, probes, level + 1);
    }
  }

  private void joinInMemory(BuildInput input, Input probe, OperatorContext inMemory) {
    context.count("rows built", input.rowCount());
    if (input.rowCount() == 0 && !shape.keepsUnmatchedProbe()) {
      return;
    }
    JoinTable table = new JoinTable(shape, input, inMemory);
    inMemory.memory().settle();
    List<RuntimeFilter> runtimeFilters = new ArrayList<>(table.filters());
    runtimeFilters.addAll(probe.runtimeFilters);
    context.run(
        probe.rows,
        runtimeFilters,
        output.prependStateless(
            inMemory, (own, worker, next) -> new JoinProbe(shape, table, own, worker, next)));
    if (shape.tracksBuild()) {
      context.emit(new TrackedBuildRows(shape, table, inMemory), output);
    }
  }

  /**
   * Joins each pair of partitions. A row with a NULL in an IN key might match in any partition, so
   * it is joined with the whole other side.
   */
  private void joinParts(JoinPartitions builds, JoinPartitions probes, int level) {
    int nulls = builds.partOfNulls();
    SpilledRows all = builds.rows(IntStream.rangeClosed(0, nulls));
    SpilledRows withNulls = builds.rows(IntStream.of(nulls));
    // With one key and no other condition, a NULL gives the same result against every row, so one
    // row of the other side is enough.
    boolean oneRowIsEnough = shape.keys.size() == 1 && shape.residual == null;
    if (!oneRowIsEnough && withNulls.rowCount() > all.rowCount() / nulls) {
      joinPart(all, probes.rows(IntStream.rangeClosed(0, nulls)), level, 0);
      return;
    }
    SpilledRows everywhere = oneRowIsEnough ? withNulls.firstBlock() : withNulls;
    for (int part = 0; part < nulls && !output.isSatisfied(); part++) {
      joinPart(
          builds.rows(IntStream.of(part)).followedBy(everywhere),
          probes.rows(IntStream.of(part)),
          level,
          all.rowCount() * 3 / 4);
    }
    if (shape.isNullAware()) {
      joinPart(oneRowIsEnough ? all.firstBlock() : all, probes.rows(IntStream.of(nulls)), level, 0);
    }
  }

  /**
   * A partition with more than {@code maxRowsToSplit} rows has hardly shrunk, so it is not split
   * again.
   */
  private void joinPart(SpilledRows build, SpilledRows probe, int level, long maxRowsToSplit) {
    long rows = build.rowCount();
    if (probe.rowCount() > 0 || (rows > 0 && shape.tracksBuild())) {
      join(
          new Input(build, List.of()),
          new Input(probe, List.of()),
          level,
          rows > context.batchSize() && rows <= maxRowsToSplit);
    }
  }
}
