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
 * One run of a join. If the build side outgrows its memory, both sides are split by their keys'
 * hashes into temporary files, and each pair of parts is joined in the same way. What no hash can
 * split, such as the rows of one key or a side with no equality, is joined in pageable memory.
 */
final class JoinRun {
  /** An input with its hints. */
  record Input(Operator rows, List<RuntimeFilter> hints) {}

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

  /** Below level 0, the build side's rows are already its stored fields. */
  private void join(Input build, Input probe, int level, boolean maySplit) {
    try (MemoryAccount files = context.memory().child()) {
      JoinParts builds = JoinParts.ofBuildSide(name, shape, level, context, files);
      try (MemoryAccount memory = context.memory().pageable()) {
        OperatorContext inMemory = context.with(memory);
        BuildInput input = new BuildInput(shape.fields, inMemory);
        OverflowingBuild sink =
            new OverflowingBuild(input, level > 0, maySplit ? builds : null, inMemory);
        context.drain(build.rows, build.hints, sink);
        if (!sink.hasOverflowed()) {
          joinInMemory(input, probe, inMemory);
          return;
        }
      }
      JoinParts probes = builds.forProbeSide();
      context.drain(probe.rows, probe.hints, probes);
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
    List<RuntimeFilter> hints = new ArrayList<>(table.filters());
    hints.addAll(probe.hints);
    context.run(
        probe.rows,
        hints,
        output.prependStateless(
            inMemory, (own, worker, next) -> new JoinProbe(shape, table, own, worker, next)));
    if (shape.tracksBuild()) {
      context.emit(new TrackedBuildRows(shape, table, inMemory), output);
    }
  }

  /** A row with a NULL in an IN key might match in any part, so it meets all of the other side. */
  private void joinParts(JoinParts builds, JoinParts probes, int level) {
    int nulls = builds.partOfNulls();
    SpilledRows all = builds.rows(IntStream.rangeClosed(0, nulls));
    SpilledRows withNulls = builds.rows(IntStream.of(nulls));
    // With one key and no other condition, any row stands for all when one of the two is NULL.
    boolean oneWillDo = shape.keys.size() == 1 && shape.residual == null;
    if (!oneWillDo && withNulls.rowCount() > all.rowCount() / nulls) {
      joinPart(all, probes.rows(IntStream.rangeClosed(0, nulls)), level, 0);
      return;
    }
    SpilledRows everywhere = oneWillDo ? withNulls.firstBlock() : withNulls;
    for (int part = 0; part < nulls && !output.isSatisfied(); part++) {
      joinPart(
          builds.rows(IntStream.of(part)).followedBy(everywhere),
          probes.rows(IntStream.of(part)),
          level,
          all.rowCount() * 3 / 4);
    }
    if (shape.isNullAware()) {
      joinPart(oneWillDo ? all.firstBlock() : all, probes.rows(IntStream.of(nulls)), level, 0);
    }
  }

  /** A part with more than {@code mostToSplit} rows has hardly shrunk, and would not next time. */
  private void joinPart(SpilledRows build, SpilledRows probe, int level, long mostToSplit) {
    long rows = build.rowCount();
    if (probe.rowCount() > 0 || (rows > 0 && shape.tracksBuild())) {
      join(
          new Input(build, List.of()),
          new Input(probe, List.of()),
          level,
          rows > context.batchSize() && rows <= mostToSplit);
    }
  }
}
