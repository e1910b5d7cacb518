/**
 * Cuts a plan into the parts that another engine runs and the rest, and reads those parts' rows.
 */
@NullMarked
package dev.tarn.remote.split;

import org.jspecify.annotations.NullMarked;
