package dev.tarn.exec.aggregate;

import dev.tarn.exec.aggregate.state.States;

/**
 * The groups that the rows of a batch belong to. Valid until the next batch is placed.
 *
 * @param groups the number of each row's group, which is below {@code groupCount}
 */
record Placement(States states, int[] groups, int groupCount) {}
