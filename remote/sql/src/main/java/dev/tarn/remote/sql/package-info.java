/** Writes plan nodes as another engine's SQL, or refuses where its answer could differ. */
@NullMarked
package dev.tarn.remote.sql;

import org.jspecify.annotations.NullMarked;
