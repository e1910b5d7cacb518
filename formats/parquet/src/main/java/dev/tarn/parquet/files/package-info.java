/** The function read_parquet, which makes a table of plain files and Hive folders. */
@NullMarked
package dev.tarn.parquet.files;

import org.jspecify.annotations.NullMarked;
