/** SQL text to statements and syntax trees. */
@NullMarked
package dev.tarn.planner.parser;

import org.jspecify.annotations.NullMarked;
