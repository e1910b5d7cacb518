/** Results as Arrow Java's vectors. Nothing else loads Arrow. */
@NullMarked
package dev.tarn.engine.arrow;

import org.jspecify.annotations.NullMarked;
