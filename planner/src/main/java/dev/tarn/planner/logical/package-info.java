/** The logical plan: relational nodes and scalar expressions over columns that have identity. */
@NullMarked
package dev.tarn.planner.logical;

import org.jspecify.annotations.NullMarked;
