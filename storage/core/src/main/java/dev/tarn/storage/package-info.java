/** Ranged reads and listings of locations, which are local paths or URLs. */
@NullMarked
package dev.tarn.storage;

import org.jspecify.annotations.NullMarked;
