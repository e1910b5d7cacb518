package dev.tarn.engine.session;

import java.time.Instant;
import java.time.LocalDateTime;

/**
 * A parameter that is a TIMESTAMPTZ where the statement expects one, and a TIMESTAMP otherwise.
 * JDBC's {@code Timestamp} is used for both, and its zone may differ from the session's.
 */
public record ZonedTimestamp(LocalDateTime local, Instant instant) {}
