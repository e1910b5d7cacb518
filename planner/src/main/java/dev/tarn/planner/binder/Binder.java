package dev.tarn.planner.binder;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.planner.logical.BoundQuery;
import dev.tarn.planner.parser.Statement;
import dev.tarn.planner.parser.WriteCommand;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Turns the queries of one statement into logical plans. */
public final class Binder {
  /** The value of a parameter, as {@link dev.tarn.api.column.Values} describes it. */
  public record Parameter(Type type, @Nullable Object value, @Nullable Parameter withZone) {
    /** A value that has no second form for a place that calls for a TIMESTAMPTZ. */
    public Parameter(Type type, @Nullable Object value) {
      this(type, value, null);
    }
  }

  private final Scope root;

  /** A binder for one execution: parameters become literals, and each table is opened once. */
  public Binder(NameLookup catalog, ExecutionSettings settings, List<Parameter> parameters) {
    root = Scope.root(new Binding(catalog, settings, parameters));
  }

  public BoundQuery bind(Statement.Query query) {
    return bind(query, List.of());
  }

  /** The types that a query converts its parameters to, and otherwise their own. */
  public List<Type> parameterTypes(Statement.Query query) {
    bind(query);
    return root.binding().expectedTypes();
  }

  /** The names of the built-in functions and operators, but for those that open a table. */
  public static Set<String> functionNames() {
    return Functions.names();
  }

  /** Binds a query, and renames its first columns. */
  public BoundQuery bind(Statement.Query query, List<String> columnNames) {
    return Queries.bind(query.tree(), root).renamed(columnNames, query.tree()).toQuery();
  }

  /** The columns of a view. */
  public List<Field> columns(NameLookup.View view) {
    SqlNode query = view.query().tree();
    BoundRelation relation = root.binding().inView(view, () -> Queries.bind(query, root));
    return relation.renamed(view.columnNames(), query).toQuery().fields();
  }

  /** The rows that an INSERT adds: all of the table's columns, in order and of their types. */
  public BoundWrite bind(WriteCommand.Insert insert) {
    return Writes.insert(insert, root);
  }

  /** The rows that DELETE, UPDATE or MERGE removes and adds. */
  public BoundWrite bind(WriteCommand.RowChange change) {
    return Writes.change(change, root);
  }
}
