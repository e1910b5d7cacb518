/**
 * Collects the calls in a SELECT that need plan nodes of their own: aggregates, window functions,
 * set-returning functions and volatile functions. A collector gives the binder a variable to use in
 * place of each call, and later builds the nodes that compute those variables.
 */
@NullMarked
package dev.tarn.planner.binder.collector;

import org.jspecify.annotations.NullMarked;
