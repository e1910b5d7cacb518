package dev.tarn.planner.binder.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.WritableTable;
import dev.tarn.planner.binder.query.TableBinder;
import dev.tarn.planner.binder.scope.NameLookup;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.WriteCommand;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Binds the statements that change a table which exists. */
public final class WriteBinder {
  private WriteBinder() {}

  public static BoundWrite insert(WriteCommand.Insert insert, Scope root) {
    return InsertBinder.bind(insert, open(insert.table(), root), root);
  }

  public static BoundWrite change(WriteCommand.RowChange change, Scope root) {
    Table table = open(change.target().table(), root);
    if (!(table instanceof WritableTable writable)) {
      throw TarnException.unsupported(
          "DELETE, UPDATE or MERGE on " + table.description() + ", which is read only,");
    }
    return RowChangeBinder.bind(change, writable, root);
  }

  /** Opens the target table, at the same snapshot that the statement's queries read. */
  private static Table open(SqlNode name, Scope root) {
    if (name instanceof SqlIdentifier dotted
        && root.context().find(dotted.names).orElse(null) instanceof NameLookup.View) {
      throw Positions.error(
          SqlState.WRONG_OBJECT_TYPE,
          Positions.quote(dotted.names.getLast()) + " is a view, which cannot be changed",
          name);
    }
    return ((TableScan) TableBinder.bind(name, null, root).plan()).table();
  }
}
