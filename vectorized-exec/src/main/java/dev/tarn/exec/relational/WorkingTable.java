package dev.tarn.exec.relational;

import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows that the last round of a {@link RecursiveUnionOperator} found. */
public final class WorkingTable {
  private final List<Type> types;

  public WorkingTable(List<Type> types) {
    this.types = types;
  }

  /** An operator for one reference to the rows, inside the union's step. */
  public Operator newReader() {
    return new Reader();
  }

  /** Sets what readers see in the query of this context. */
  void set(MaterializedRows round, OperatorContext context) {
    rows(context).round = round;
  }

  private Rows rows(OperatorContext context) {
    return context.shared(this, Rows.class, Rows::new);
  }

  private static final class Rows {
    @Nullable MaterializedRows round;
  }

  private final class Reader implements Operator {
    @Override
    public List<Type> types() {
      return types;
    }

    @Override
    public List<Operator> inputs() {
      return List.of();
    }

    @Override
    public String name() {
      return "WorkingTable";
    }

    @Override
    public void run(OperatorContext context, Pipeline output) {
      Objects.requireNonNull(rows(context).round).emit(context, output);
    }
  }
}
