@NullMarked
package dev.tarn.api;

import org.jspecify.annotations.NullMarked;
