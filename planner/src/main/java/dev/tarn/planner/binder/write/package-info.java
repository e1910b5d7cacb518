/**
 * Binds INSERT, DELETE, UPDATE and MERGE. Each becomes a query that returns the rows to add and the
 * addresses of the rows to delete.
 */
@NullMarked
package dev.tarn.planner.binder.write;

import org.jspecify.annotations.NullMarked;
