/** PostgreSQL 13 and later: its catalog, its dialect, and COPY in both directions. */
@NullMarked
package dev.tarn.remote.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
