package dev.tarn.engine.random;

import java.util.List;
import java.util.function.Predicate;

/**
 * The random tables and queries, for tests that compare two ways of running them. They have only
 * what PostgreSQL and Spark can run too.
 */
public final class RandomCases {
  private RandomCases() {}

  /** The statements that make or replace the tables. */
  public static List<String> tables(long seed) {
    return RandomTables.statements(seed, true);
  }

  public static String query(long seed) {
    return Shrinker.plain(RandomQueries.generate(seed, true));
  }

  /** The shortest form of a seed's query that still shows a fault. */
  public static String shrink(long seed, Predicate<String> isFaulty) {
    return Shrinker.shrink(RandomQueries.generate(seed, true), isFaulty);
  }
}
