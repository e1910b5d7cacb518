/**
 * Binds queries: SELECT and its clauses, the tables and joins in FROM, WITH, set operations, PIVOT
 * and UNPIVOT. Start with {@link dev.tarn.planner.binder.query.QueryBinder}.
 */
@NullMarked
package dev.tarn.planner.binder.query;

import org.jspecify.annotations.NullMarked;
