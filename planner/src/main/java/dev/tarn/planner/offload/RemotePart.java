package dev.tarn.planner.offload;

import dev.tarn.api.table.Table;
import java.util.List;

/** The rows of a query that another engine runs. */
public interface RemotePart extends Table {
  /** What EXPLAIN shows of it, in lines that hold no credentials. */
  List<String> explain();
}
