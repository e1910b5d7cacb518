/** Joins of every kind, and the run-time filters that they derive from their build side. */
@NullMarked
package dev.tarn.exec.join;

import org.jspecify.annotations.NullMarked;
