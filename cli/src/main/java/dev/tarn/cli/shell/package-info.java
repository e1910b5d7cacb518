/** All that needs a terminal: the prompt, and the progress bar. */
@NullMarked
package dev.tarn.cli.shell;

import org.jspecify.annotations.NullMarked;
