package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.type.Field;
import dev.tarn.remote.sql.Source;

/**
 * A column of PostgreSQL's as Tarn reads and loads it.
 *
 * @param loaded what new values are cast to, which for an unconstrained numeric is text so that no
 *     digit is lost
 */
record PostgresColumn(Field field, Source.SourceColumn source, Field loaded) {}
