package dev.tarn.api.table;

import java.util.List;

/**
 * What a query asks of a table.
 *
 * @param columns the table's columns to return, in this order. A filter may read others.
 * @param filters conditions that all must hold, in the order in which they were written
 * @param limit how many passing rows are enough, or {@code Long.MAX_VALUE}
 */
public record ScanRequest(
    List<Integer> columns, List<ScanFilter> filters, long limit, ScanContext context) {}
