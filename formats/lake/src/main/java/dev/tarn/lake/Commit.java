package dev.tarn.lake;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table's history.
 *
 * @param version what {@code FOR VERSION AS OF} takes
 * @param names the branches and tags that point here
 * @param details the format's own summary
 */
public record Commit(
    long version,
    Instant time,
    @Nullable String operation,
    List<String> names,
    Map<String, String> details) {}
