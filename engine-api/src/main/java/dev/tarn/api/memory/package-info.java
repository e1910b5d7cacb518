@NullMarked
package dev.tarn.api.memory;

import org.jspecify.annotations.NullMarked;
