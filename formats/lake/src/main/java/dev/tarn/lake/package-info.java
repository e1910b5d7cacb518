/** What the table formats share: their functions, pruning, deleted rows and access to files. */
@NullMarked
package dev.tarn.lake;

import org.jspecify.annotations.NullMarked;
