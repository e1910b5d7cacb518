/** What a format implements so that queries can scan its tables. */
@NullMarked
package dev.tarn.api.table;

import org.jspecify.annotations.NullMarked;
