/** Push pipelines, and the workers that run them morsel by morsel. */
@NullMarked
package dev.tarn.exec.runtime;

import org.jspecify.annotations.NullMarked;
