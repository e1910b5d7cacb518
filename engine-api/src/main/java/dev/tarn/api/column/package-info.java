@NullMarked
package dev.tarn.api.column;

import org.jspecify.annotations.NullMarked;
