package dev.tarn.exec.runtime;

import dev.tarn.api.Progress;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * The Java Flight Recorder event for one query. It leaves out the SQL, which might contain a
 * secret.
 */
@Name("dev.tarn.Query")
@Label("Query")
@Category("Tarn")
@Description("A plan ran, from its start until its last row was read")
final class QueryEvent extends Event {
  @Label("Number")
  long number;

  @Label("Outcome")
  String outcome = "";

  @Label("Restarts")
  int restarts;

  @Label("Rows Read")
  long rowsRead;

  @Label("Peak Memory")
  @DataAmount
  long peakMemory;

  @Label("Spilled")
  @DataAmount
  long spilled;

  static QueryEvent start() {
    QueryEvent event = new QueryEvent();
    event.begin();
    return event;
  }

  void finish(long number, String outcome, int restarts, Progress figures) {
    this.number = number;
    this.outcome = outcome;
    this.restarts = restarts;
    rowsRead = figures.rowsRead();
    peakMemory = figures.peakMemoryBytes();
    spilled = figures.spilledBytes();
    commit();
  }
}
