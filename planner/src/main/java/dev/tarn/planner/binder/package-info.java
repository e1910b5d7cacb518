/** Syntax trees to logical plans: names are looked up, and types are checked and converted. */
@NullMarked
package dev.tarn.planner.binder;

import org.jspecify.annotations.NullMarked;
