package dev.tarn.exec.relational;

import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.StoreSource;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A recursive CTE: the seed's rows, and then the step's rows for each round's, until a round has
 * none. Each round is put out before the next starts, so a limit ends an endless recursion.
 *
 * @param distinct whether a row that was seen before is dropped, as by UNION
 */
public record RecursiveUnionOperator(
    Operator seed, Operator step, WorkingTable table, boolean distinct) implements Operator {
  @Override
  public List<Type> types() {
    return seed.types();
  }

  @Override
  public List<Operator> inputs() {
    return List.of(seed, step);
  }

  @Override
  public String name() {
    return "RecursiveUnion";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    SharedPlan.keepAllBelow(step, context);
    if (distinct) {
      throw TarnException.unsupported("A recursive UNION without ALL");
    }
    AtomicBoolean wanted = new AtomicBoolean(true);
    Pipeline watched = output.prepend((_, rest) -> batch -> rest.push(batch) || refuse(wanted));
    Allocator lastRound = context.memory().child();
    for (Operator source = seed; wanted.get() && !output.isSatisfied(); source = step) {
      Allocator round = context.memory().child();
      List<BatchStore> rows = StoreSink.drain(source, context, round);

      lastRound.close();
      lastRound = round;
      if (rows.stream().allMatch(store -> store.rowCount() == 0)) {
        return;
      }
      context.count("rounds", 1);
      table.set(rows, context);
      context.emit(new StoreSource(rows), watched);
    }
  }

  private static boolean refuse(AtomicBoolean wanted) {
    wanted.set(false);
    return false;
  }
}
