/** The passes that rewrite a whole plan, and their order. */
@NullMarked
package dev.tarn.planner.optimizer;

import org.jspecify.annotations.NullMarked;
