/** The operator that reads a table, and offers it the query's filters. */
@NullMarked
package dev.tarn.exec.scan;

import org.jspecify.annotations.NullMarked;
