/**
 * What all columnar scans share: they test filters on a window of rows, in the order that has been
 * cheapest, and read the other columns only for the rows that pass.
 */
@NullMarked
package dev.tarn.runtime.scan;

import org.jspecify.annotations.NullMarked;
