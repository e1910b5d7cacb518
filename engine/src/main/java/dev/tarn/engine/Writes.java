package dev.tarn.engine;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WritableTable;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.engine.catalog.MemoryRows;
import dev.tarn.exec.runtime.Execution;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.write.WriteOperator;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.binder.BoundWrite;
import dev.tarn.planner.parser.WriteCommand;
import dev.tarn.storage.remote.Traffic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * The statements that write tables and files. Each begins a write, runs its query into it, and
 * commits on the caller's thread, so that cancelling can no longer hide a commit.
 */
record Writes(Run run, QueryCompiler compiler) {
  Result perform(WriteCommand command) {
    long rows =
        switch (command) {
          case WriteCommand.Copy copy -> copy(copy);
          case WriteCommand.Create create -> new Creations(run, compiler, List.of()).create(create);
          case WriteCommand.Insert insert -> change(compiler.bind(binder -> binder.bind(insert)));
          case WriteCommand.RowChange change ->
              change(compiler.bind(binder -> binder.bind(change)));
        };
    return TarnResult.ofCount(run, rows);
  }

  private long copy(WriteCommand.Copy copy) {
    String location = copy.location();
    run.session.engine.storage.checkWritable(location);
    Map<String, String> options = new LinkedHashMap<>(copy.options());
    String format = options.remove("format");
    if (format == null
        ? !location.toLowerCase(Locale.ROOT).endsWith(".parquet")
        : !format.equalsIgnoreCase("parquet")) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED,
          format == null
              ? "COPY needs the option (FORMAT parquet), or a name that ends in .parquet"
              : "COPY to the format " + format + " is not supported: it writes only parquet");
    }
    String groupRows =
        Objects.requireNonNullElse(
            options.remove("row_group_size"), String.valueOf(WriteOperator.PART_ROWS));
    if (!groupRows.matches("[1-9][0-9]{0,8}")) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE,
          "The option row_group_size must be a whole number from 1 to 999999999");
    }
    QueryPlan query = compiler.compile(copy.query(), List.of());
    TableDefinition table =
        Creations.define(query.fields(), Set.of(), copy.partitioning(), location, options);
    return execute(
        run,
        memory -> run.session.engine.functions.create("parquet", location, table, memory),
        query.operator(),
        WriteRequest.Kind.APPEND,
        Long.parseLong(groupRows));
  }

  private long change(BoundWrite bound) {
    if (!(bound.table() instanceof WritableTable table)) {
      throw TarnException.unsupported(
          "INSERT into " + bound.table().description() + ", which is read only,");
    }
    if (!(table instanceof MemoryRows)) {
      run.session.engine.storage.restrictions().checkChange("change " + table.description());
    }
    Operator rows = run.plan(() -> run.optimize(bound.rows())).operator();
    return execute(
        run,
        memory -> table.write(new WriteRequest(bound.kind(), bound.givenColumns(), memory)),
        rows,
        bound.kind(),
        WriteOperator.PART_ROWS);
  }

  /** Runs a plan into a write, commits that, and returns the count of the plan's rows. */
  static long execute(
      Run run,
      Function<Allocator, TableWrite> begin,
      Operator rows,
      WriteRequest.Kind kind,
      long partRows) {
    try (Allocator memory = run.session.engine.pool.newAllocator("The write");
        TableWrite write = new Traffic(run::checkCancelled).during(() -> begin.apply(memory))) {
      long count = 0;
      try (Execution execution = run.start(new WriteOperator(rows, write, kind, partRows), false)) {
        for (Batch batch = execution.next(); batch != null; batch = execution.next()) {
          count = Slots.getLong(batch.column(0).values(), 0);
        }
      }
      write.commit();
      return count;
    }
  }
}
