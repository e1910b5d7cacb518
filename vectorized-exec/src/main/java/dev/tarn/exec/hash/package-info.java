/** Hash functions, and the tables that map keys to groups. */
@NullMarked
package dev.tarn.exec.hash;

import org.jspecify.annotations.NullMarked;
