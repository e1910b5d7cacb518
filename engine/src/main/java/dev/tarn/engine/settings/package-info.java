/** What SET, RESET and SHOW work on. */
@NullMarked
package dev.tarn.engine.settings;

import org.jspecify.annotations.NullMarked;
