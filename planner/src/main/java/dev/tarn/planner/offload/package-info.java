/**
 * The interfaces through which the modules under {@code remote/} run parts of a plan in other
 * engines.
 */
@NullMarked
package dev.tarn.planner.offload;

import org.jspecify.annotations.NullMarked;
