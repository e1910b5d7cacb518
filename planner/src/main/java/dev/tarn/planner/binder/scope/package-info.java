/**
 * What an expression or a query can refer to while it is bound: columns, aliases, named windows,
 * common table expressions, parameters and the catalog. Start with {@link
 * dev.tarn.planner.binder.scope.Scope}.
 */
@NullMarked
package dev.tarn.planner.binder.scope;

import org.jspecify.annotations.NullMarked;
