@NullMarked
package dev.tarn.api.table;

import org.jspecify.annotations.NullMarked;
