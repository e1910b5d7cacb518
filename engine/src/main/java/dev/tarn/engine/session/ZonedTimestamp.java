package dev.tarn.engine.session;

import java.time.Instant;
import java.time.LocalDateTime;

/**
 * A parameter that is a TIMESTAMP, unless its place calls for a TIMESTAMPTZ. JDBC's {@code
 * Timestamp} stands for both, in a zone that need not be the session's.
 */
public record ZonedTimestamp(LocalDateTime local, Instant instant) {}
