/** Hands a query's rows to a table's write. */
@NullMarked
package dev.tarn.exec.write;

import org.jspecify.annotations.NullMarked;
