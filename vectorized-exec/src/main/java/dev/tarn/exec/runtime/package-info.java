@NullMarked
package dev.tarn.exec.runtime;

import org.jspecify.annotations.NullMarked;
