/** Servers on loopback, for the tests and the benchmarks of object stores. */
@NullMarked
package dev.tarn.servers;

import org.jspecify.annotations.NullMarked;
