package dev.tarn.api.table;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One consistent snapshot of rows that a query can scan, any number of times and from any thread.
 * It equals only a table of the same rows, and may then be scanned in its place by a prepared
 * statement.
 */
public interface Table {
  /** What a scan does with a filter that it is offered. */
  enum FilterSupport {
    /** It returns only rows that pass. */
    EXACT,
    /** It may skip rows that fail, and the engine tests the rest. */
    INEXACT,
    /** It is not given the filter. */
    UNSUPPORTED
  }

  /** How plans name this table. It holds no credentials. */
  String description();

  List<Field> columns();

  /** An estimate of the number of rows. */
  double rowCount();

  /** Estimates for one column. Nothing may depend on their being right. */
  default ColumnStatistics statistics(int column) {
    return ColumnStatistics.UNKNOWN;
  }

  /**
   * A number that no finite value of a numeric column exceeds in absolute value, or infinity if
   * none is certain. It is no estimate: the planner relies on it to rule out an overflow in rows
   * that a join will drop.
   */
  default double magnitude(int column) {
    return Double.POSITIVE_INFINITY;
  }

  /**
   * For a VARCHAR column of digits, such as the partition key of {@code month=01}, the type that
   * holds its values as numbers. Where an operator or function takes no text, the column is then
   * read as that type. Null for any other column.
   */
  default @Nullable Type numberType(int column) {
    return null;
  }

  default FilterSupport support(ScanFilter filter) {
    return FilterSupport.UNSUPPORTED;
  }

  /**
   * Whether a scan with a selective filter costs far less than a full one, as it does for columnar
   * files. The planner may then scan the table more often than the query says.
   */
  default boolean skipsCheaply() {
    return false;
  }

  /**
   * The same table with some struct fields left out, or this one if it gains nothing by that.
   *
   * @param narrowed all columns, in order, each with only the fields that the query uses
   */
  default Table narrow(List<Field> narrowed) {
    return this;
  }

  Scan scan(ScanRequest request);
}
