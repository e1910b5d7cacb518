/**
 * Local rewrite rules, one in each class. {@link dev.tarn.planner.rules.RuleSet} runs them with
 * Calcite's Hep planner.
 */
@NullMarked
package dev.tarn.planner.rules;

import org.jspecify.annotations.NullMarked;
