/** A query's plan as a tree of objects, and as text, JSON and HTML. */
@NullMarked
package dev.tarn.api.plan;

import org.jspecify.annotations.NullMarked;
