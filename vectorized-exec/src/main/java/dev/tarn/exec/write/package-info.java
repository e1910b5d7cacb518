/**
 * The operator that writes a query's rows to a table, through a {@link
 * dev.tarn.api.table.TableWrite}.
 */
@NullMarked
package dev.tarn.exec.write;

import org.jspecify.annotations.NullMarked;
