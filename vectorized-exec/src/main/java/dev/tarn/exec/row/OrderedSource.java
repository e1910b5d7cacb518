package dev.tarn.exec.row;

import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.util.function.Predicate;

/** A source whose rows one worker pushes, in order. */
public record OrderedSource(Predicate<BatchConsumer> pushAll) implements Source {
  @Override
  public int morselCount() {
    return 1;
  }

  @Override
  public Producer newProducer(Worker worker) {
    return (_, output) -> pushAll.test(output);
  }

  @Override
  public boolean isOrdered() {
    return true;
  }
}
