package dev.tarn.planner.binder.scope;

import dev.tarn.planner.logical.Rex;
import org.apache.calcite.sql.SqlNode;

/**
 * Binds a node of the syntax tree. Queries contain expressions, and expressions contain queries.
 * Both bind their parts through the {@link Scope}, which calls this interface, so that the code for
 * expressions does not depend on the code for queries.
 */
public interface NodeBinder {
  Rex bindExpression(SqlNode expression, Scope scope);

  /** Binds an expression and converts it to BOOLEAN. */
  Rex bindCondition(SqlNode expression, Scope scope);

  BoundRelation bindQuery(SqlNode query, Scope scope);
}
