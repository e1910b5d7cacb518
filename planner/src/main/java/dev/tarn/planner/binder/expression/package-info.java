/**
 * Binds expressions: names, literals, operators, function calls, subqueries and the rows of VALUES.
 * It also inserts the casts that their types need. Start with {@link
 * dev.tarn.planner.binder.expression.ExpressionBinder}.
 */
@NullMarked
package dev.tarn.planner.binder.expression;

import org.jspecify.annotations.NullMarked;
