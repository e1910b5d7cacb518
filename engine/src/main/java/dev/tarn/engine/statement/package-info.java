/**
 * Runs parsed statements. {@link dev.tarn.engine.statement.Statements} picks the handler of a
 * statement's family, and a handler reaches the session and the engine through {@link
 * dev.tarn.engine.statement.StatementContext}.
 */
@NullMarked
package dev.tarn.engine.statement;

import org.jspecify.annotations.NullMarked;
