/** The budget, and the pool of memory outside the heap. */
@NullMarked
package dev.tarn.api.memory;

import org.jspecify.annotations.NullMarked;
