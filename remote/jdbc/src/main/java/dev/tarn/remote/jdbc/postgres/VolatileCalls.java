package dev.tarn.remote.jdbc.postgres;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds the functions through which a query could change something although its transaction is
 * read-only, such as dblink_exec, lo_export and pg_drop_replication_slot. PostgreSQL requires a
 * function with an effect to be declared VOLATILE.
 */
final class VolatileCalls {
  /** What stands between words: all of ASCII but letters, digits and the underscore. */
  private static final String SEPARATORS = "[\\x01-/:-@\\x5b-^`{-\\x7f]+";

  private static final Pattern CAPITALS = Pattern.compile("[A-Z]+");

  /** The built-in functions that are volatile only because their results vary. */
  private static final String HARMLESS =
      """
      ^(random(_normal)?|gen_random_uuid|uuidv[47]|array_(sample|shuffle)|clock_timestamp|timeofday\
      |current_query|pg_sleep.*|pg_.*_size|pg_stat_get_.*|pg_is_.*|pg_(current|last)_(wal|xact)_.*\
      |pg_blocking_pids|pg_lock_status|pg_partition_.*|pg_xact_.*)$""";

  /** Functions of the standard extensions that run a query given as text, but are STABLE. */
  private static final String RUN_TEXT = "^(crosstab[234]?|connectby|xpath_table)$";

  /** Triggers and handlers cannot be called from a query, and often have the name of a table. */
  private static final String FIND =
      """
      SELECT proname FROM pg_catalog.pg_proc
      WHERE (provolatile = 'v' OR proname ~ '%s') AND prokind = 'f'
        AND NOT (pronamespace = 'pg_catalog'::regnamespace AND proname ~ '%s')
        AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
        AND NOT 'internal'::regtype = ANY (proargtypes)
        AND array_remove(regexp_split_to_array(lower(proname::text COLLATE "C"), ?), '')
          <@ string_to_array(?, ' ')
      ORDER BY 1 LIMIT 1"""
          .formatted(RUN_TEXT, HARMLESS);

  private VolatileCalls() {}

  /**
   * Describes such a function if a query may call one. Every word of the text counts, wherever it
   * stands, so that nothing depends on reading quotes and comments as the server does.
   */
  static Optional<String> find(PostgresSqlRunner server, String query) {
    // PostgreSQL folds only the letters of ASCII in a name.
    String text =
        CAPITALS.matcher(query).replaceAll(match -> match.group().toLowerCase(Locale.ROOT));
    if (text.contains("u&\"")) {
      return Optional.of("a name in Unicode escapes");
    }
    String words = text.replaceAll(SEPARATORS, " ");
    return server
        .rows(FIND, row -> "the volatile function " + row.getString(1), SEPARATORS, words)
        .stream()
        .findAny();
  }
}
