/**
 * The engine, its sessions, and one run of a statement. A session owns its transaction, and lends
 * it to each run.
 */
@NullMarked
package dev.tarn.engine.session;

import org.jspecify.annotations.NullMarked;
