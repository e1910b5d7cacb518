/** The hook by which the modules under {@code remote/} take parts of a plan to other engines. */
@NullMarked
package dev.tarn.planner.offload;

import org.jspecify.annotations.NullMarked;
