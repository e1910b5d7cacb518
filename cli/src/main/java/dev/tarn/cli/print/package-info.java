/** Results as tables, CSV, JSON and Markdown. */
@NullMarked
package dev.tarn.cli.print;

import org.jspecify.annotations.NullMarked;
