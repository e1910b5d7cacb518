package dev.tarn.exec.aggregate.state;

import java.util.Set;
import java.util.function.Function;

/**
 * Describes the state that an aggregate keeps for each group. Calls on the same columns share a
 * state if their kinds have the same name, as SUM and AVG do.
 *
 * @param skippedNulls a bit for each argument, which is set if rows with a NULL in that argument
 *     are skipped
 */
public record StateKind(
    String name,
    int words,
    int skippedNulls,
    Set<Trait> traits,
    Function<AggregateWorkspace, Fold> folds) {
  /** The {@code skippedNulls} of a kind that sees no NULL. */
  public static final int ALL_ARGUMENTS = -1;

  /** What users of a state need to know. */
  public enum Trait {
    /** The first word is the number of rows. */
    COUNTS,
    /** A repeated row changes nothing. */
    IGNORES_REPEATS,
    /** The order of the rows matters. */
    ORDERED,
    /** The state holds all rows, and finishing it reads them. */
    HOLISTIC
  }

  /** A kind that skips every row with a NULL. */
  static StateKind strict(
      String name, int words, Function<AggregateWorkspace, Fold> folds, Trait... traits) {
    return new StateKind(name, words, ALL_ARGUMENTS, Set.of(traits), folds);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
