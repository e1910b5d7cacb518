/** What a module implements so that ATTACH can make another system's tables visible. */
@NullMarked
package dev.tarn.api.catalog;

import org.jspecify.annotations.NullMarked;
