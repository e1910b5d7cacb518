/** Attaches a JDBC database, and chooses between the PostgreSQL and the standard implementation. */
@NullMarked
package dev.tarn.remote.jdbc.attach;

import org.jspecify.annotations.NullMarked;
