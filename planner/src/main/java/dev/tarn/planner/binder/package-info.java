/**
 * Turns syntax trees into logical plans: it looks up names, and checks and converts types. {@link
 * dev.tarn.planner.binder.Binder} is the entry point. Each package in this list uses only those
 * after it:
 *
 * <ol>
 *   <li>{@code write} binds INSERT, DELETE, UPDATE and MERGE.
 *   <li>{@code query} binds queries and their clauses.
 *   <li>{@code expression} binds expressions.
 *   <li>{@code scope} says which names are visible at each place in a statement.
 *   <li>{@code collector} gathers the calls, such as aggregates, that need plan nodes of their own.
 * </ol>
 */
@NullMarked
package dev.tarn.planner.binder;

import org.jspecify.annotations.NullMarked;
