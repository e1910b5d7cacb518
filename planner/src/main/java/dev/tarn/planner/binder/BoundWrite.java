package dev.tarn.planner.binder;

import dev.tarn.api.table.Table;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.planner.logical.BoundQuery;
import java.util.List;

/**
 * A change to a table that exists.
 *
 * @param table the snapshot that the rows were bound against
 * @param rows as {@link dev.tarn.exec.write.WriteOperator} takes them
 * @param givenColumns as in {@link WriteRequest}
 */
public record BoundWrite(
    Table table, WriteRequest.Kind kind, BoundQuery rows, List<Integer> givenColumns) {}
