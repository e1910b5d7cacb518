package dev.tarn.exec.aggregate.state;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.hash.StateHeap;

/**
 * The memory and the cancellation check that one thread provides to folds and finishers.
 *
 * @param heap for the parts of states that vary in size
 * @param memory for what is needed only during a call, and for results
 * @param checkCancelled throws if the query was cancelled
 */
public record AggregateWorkspace(
    StateHeap.Writer heap, Allocator memory, Runnable checkCancelled) {}
