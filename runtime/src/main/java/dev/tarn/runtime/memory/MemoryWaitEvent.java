package dev.tarn.runtime.memory;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** The flight recorder's event for a request that had to wait for memory. */
@Name("dev.tarn.MemoryWait")
@Label("Memory Wait")
@Category("Tarn")
@StackTrace(false)
@Description("An operator found memory_limit used up")
final class MemoryWaitEvent extends Event {
  @Label("Operator")
  String operator = "";

  @Label("Size")
  @DataAmount
  long bytes;

  @Label("Granted")
  boolean granted;
}
