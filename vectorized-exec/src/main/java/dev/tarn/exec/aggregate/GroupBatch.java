package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.state.States;

/**
 * A batch of groups. Like a {@link Batch}, it is valid only during the call that it is passed to.
 *
 * @param states the start of each group's {@link StateLayout}
 */
record GroupBatch(int size, Column[] keys, States states) {}
