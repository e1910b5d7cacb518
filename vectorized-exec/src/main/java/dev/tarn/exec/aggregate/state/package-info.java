/** The states of aggregate functions: how rows are added to them, and how results are read. */
@NullMarked
package dev.tarn.exec.aggregate.state;

import org.jspecify.annotations.NullMarked;
