/** Internal: what every module shares about threads and the JIT compiler. */
@NullMarked
package dev.tarn.runtime;

import org.jspecify.annotations.NullMarked;
