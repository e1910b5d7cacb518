package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.state.States;

/**
 * Some groups, which are borrowed like a {@link Batch}.
 *
 * @param states the start of each group's {@link StateLayout}
 */
record GroupBatch(int size, Column[] keys, States states) {}
