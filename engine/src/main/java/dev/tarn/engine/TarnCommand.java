package dev.tarn.engine;

import dev.tarn.api.Command;
import dev.tarn.api.Progress;
import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.plan.Plan;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.parser.CatalogCommand;
import dev.tarn.planner.parser.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parsed statement of a session. */
final class TarnCommand implements Command {
  private final TarnSession session;
  private final Statement statement;
  private final PreparedPlan prepared = new PreparedPlan();

  TarnCommand(TarnSession session, Statement statement) {
    this.session = session;
    this.statement = statement;
  }

  @Override
  public int parameterCount() {
    return statement.parameterCount();
  }

  @Override
  public List<Type> parameterTypes() {
    List<@Nullable Object> nulls = Collections.<@Nullable Object>nCopies(parameterCount(), null);
    if (!(statement instanceof Statement.Query query)) {
      return Collections.nCopies(parameterCount(), ScalarType.NULL);
    }
    try (Run run = session.newRun(this)) {
      return compiler(run, nulls).parameterTypes(query);
    }
  }

  @Override
  public boolean isReadOnly() {
    return statement instanceof Statement.Query
        || statement instanceof Statement.SetSetting
        || statement instanceof Statement.Manage(CatalogCommand.Use _)
        || !Reports.columns(statement).isEmpty();
  }

  @Override
  public boolean isExplain() {
    return statement instanceof Statement.Explain;
  }

  @Override
  public Plan plan(List<? extends @Nullable Object> parameters) {
    if (!(statement instanceof Statement.Query query)) {
      throw new TarnException(SqlState.WRONG_OBJECT_TYPE, "Only a query has a plan");
    }
    try (Run run = session.newRun(this)) {
      return run.plan(compiler(run, parameters).compile(query, List.of())::explain);
    }
  }

  @Override
  public boolean returnsRows() {
    return statement instanceof Statement.Query || !Reports.columns(statement).isEmpty();
  }

  @Override
  public List<Field> columns(List<? extends @Nullable Object> parameters) {
    if (!(statement instanceof Statement.Query query)) {
      return Reports.columns(statement);
    }
    try (Run run = session.newRun(this)) {
      return compiler(run, parameters).columns(query, List.of());
    }
  }

  @Override
  public Result execute(List<? extends @Nullable Object> parameters, Duration timeout) {
    Run run = session.newRun(this);
    try {
      synchronized (run) {
        if (!timeout.isZero()) {
          run.cancelAfter(timeout);
        }
        return perform(run, compiler(run, parameters));
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      run.close();
      throw TarnException.from(failure);
    }
  }

  private QueryCompiler compiler(Run run, List<? extends @Nullable Object> parameters) {
    return new QueryCompiler(run, Parameters.of(parameters, parameterCount()));
  }

  private Result perform(Run run, QueryCompiler compiler) {
    Reports reports = new Reports(run, compiler);
    Changes changes = new Changes(run, compiler);
    return switch (statement) {
      case Statement.Query query -> {
        QueryPlan plan = compiler.compile(query, prepared);
        yield TarnResult.ofRows(run, plan.fields(), plan.operator());
      }
      case Statement.Explain explain -> reports.explain(explain);
      case Statement.Describe describe -> reports.describe(describe);
      case Statement.Show show -> reports.show(show);
      case Statement.Manage(CatalogCommand command) -> new CatalogChanges(run).perform(command);
      case Statement.ShowSetting show -> reports.showSetting(show);
      case Statement.SetSetting set -> changes.set(set);
      case Statement.CreateView create -> changes.createView(create);
      case Statement.CreateTable create -> changes.createTable(create);
      case Statement.CreateTableAs create -> changes.createTableAs(create);
      case Statement.RegisterTable register -> changes.registerTable(register);
      case Statement.Write write -> new Writes(run, compiler).perform(write.command());
      case Statement.CallProcedure call -> Procedures.call(call, run, compiler);
      case Statement.Drop drop -> changes.drop(drop);
    };
  }

  @Override
  public Optional<Progress> progress() {
    return session.runs.list().stream()
        .filter(run -> run.command == this)
        .min(Comparator.comparingLong(Run::startedAt))
        .map(Run::progress);
  }

  @Override
  public void cancel() {
    for (Run run : session.runs.list()) {
      if (run.command == this) {
        run.cancel("The query was cancelled");
      }
    }
  }
}
