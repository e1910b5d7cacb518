/** The memory that the engine lends to tables and connectors. */
@NullMarked
package dev.tarn.api.memory;

import org.jspecify.annotations.NullMarked;
