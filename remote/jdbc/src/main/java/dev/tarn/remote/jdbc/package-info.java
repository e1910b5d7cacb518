/** Attaches databases through JDBC. What differs between them is in the packages below this one. */
@NullMarked
package dev.tarn.remote.jdbc;

import org.jspecify.annotations.NullMarked;
