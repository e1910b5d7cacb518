/** The SQL types. */
@NullMarked
package dev.tarn.api.type;

import org.jspecify.annotations.NullMarked;
