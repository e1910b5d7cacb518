/** The fields of dates and times, and arithmetic with intervals. */
@NullMarked
package dev.tarn.exec.kernel.time;

import org.jspecify.annotations.NullMarked;
