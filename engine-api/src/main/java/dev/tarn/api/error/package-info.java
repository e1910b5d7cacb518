/** The exception of the packages that {@code dev.tarn.api} itself depends on. */
@NullMarked
package dev.tarn.api.error;

import org.jspecify.annotations.NullMarked;
