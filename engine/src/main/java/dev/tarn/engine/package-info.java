/** Implements the public API: sessions, statements, settings and results. */
@NullMarked
package dev.tarn.engine;

import org.jspecify.annotations.NullMarked;
