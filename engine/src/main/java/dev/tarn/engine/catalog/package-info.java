/** The tables, views and table functions that queries can name. */
@NullMarked
package dev.tarn.engine.catalog;

import org.jspecify.annotations.NullMarked;
