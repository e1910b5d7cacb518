package dev.tarn.runtime.memory;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** The flight recorder's event for a temporary file that was closed. */
@Name("dev.tarn.Spill")
@Label("Spill")
@Category("Tarn")
@StackTrace(false)
@Description("An operator is done with a temporary file")
final class SpillEvent extends Event {
  @Label("Operator")
  String operator = "";

  @Label("Size")
  @DataAmount
  long bytes;

  static void record(String operator, long bytes) {
    SpillEvent event = new SpillEvent();
    event.operator = operator;
    event.bytes = bytes;
    event.commit();
  }
}
