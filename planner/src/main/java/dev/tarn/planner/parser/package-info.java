/**
 * Parses SQL text into statements and syntax trees. {@link dev.tarn.planner.parser.Parser} is the
 * entry point.
 */
@NullMarked
package dev.tarn.planner.parser;

import org.jspecify.annotations.NullMarked;
