/** The JDBC driver, built on the public API. */
@NullMarked
package dev.tarn.jdbc;

import org.jspecify.annotations.NullMarked;
