/** Any database that has a JDBC driver, of which little is assumed. */
@NullMarked
package dev.tarn.remote.jdbc.standard;

import org.jspecify.annotations.NullMarked;
