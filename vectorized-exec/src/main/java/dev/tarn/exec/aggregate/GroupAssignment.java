package dev.tarn.exec.aggregate;

import dev.tarn.exec.aggregate.state.States;

/**
 * The group of each row of a batch. It is valid until the next batch is assigned.
 *
 * @param groups the number of each row's group, which is below {@code groupCount}
 */
record GroupAssignment(States states, int[] groups, int groupCount) {}
