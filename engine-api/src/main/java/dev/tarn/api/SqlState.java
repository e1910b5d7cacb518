package dev.tarn.api;

/** The SQLSTATE of each error, with PostgreSQL's code where it has one. */
public enum SqlState {
  UNREACHABLE("08001"),
  CONNECTION_CLOSED("08003"),
  CONNECTION_LOST("08006"),
  NOT_SUPPORTED("0A000"),
  CARDINALITY_VIOLATION("21000"),
  DATA_EXCEPTION("22000"),
  NUMERIC_OUT_OF_RANGE("22003"),
  INVALID_DATETIME_FORMAT("22007"),
  DATETIME_OUT_OF_RANGE("22008"),
  DIVISION_BY_ZERO("22012"),
  INVALID_REGULAR_EXPRESSION("2201B"),
  INVALID_PARAMETER_VALUE("22023"),
  INVALID_ESCAPE_SEQUENCE("22025"),
  INVALID_TEXT_REPRESENTATION("22P02"),
  CONSTRAINT_VIOLATION("23000"),
  NOT_NULL_VIOLATION("23502"),
  FOREIGN_KEY_VIOLATION("23503"),
  UNIQUE_VIOLATION("23505"),
  CHECK_VIOLATION("23514"),
  INVALID_CURSOR_STATE("24000"),
  READ_ONLY("25006"),
  USER_CODE_FAILED("38000"),
  WRITE_CONFLICT("40001"),
  COMMIT_UNKNOWN("40003"),
  ACCESS_DENIED("42501"),
  SYNTAX_ERROR("42601"),
  DUPLICATE_COLUMN("42701"),
  AMBIGUOUS_COLUMN("42702"),
  UNDEFINED_COLUMN("42703"),
  UNDEFINED_OBJECT("42704"),
  DUPLICATE_OBJECT("42710"),
  DUPLICATE_ALIAS("42712"),
  DUPLICATE_FUNCTION("42723"),
  GROUPING_ERROR("42803"),
  DATATYPE_MISMATCH("42804"),
  WRONG_OBJECT_TYPE("42809"),
  CANNOT_COERCE("42846"),
  UNDEFINED_FUNCTION("42883"),
  UNDEFINED_TABLE("42P01"),
  UNDEFINED_PARAMETER("42P02"),
  DUPLICATE_TABLE("42P07"),
  AMBIGUOUS_NAME("42P09"),
  INVALID_COLUMN_REFERENCE("42P10"),
  INVALID_RECURSION("42P19"),
  WINDOWING_ERROR("42P20"),
  DISK_FULL("53100"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  STATEMENT_TOO_COMPLEX("54001"),
  QUERY_CANCELLED("57014"),
  IO_ERROR("58030"),
  FILE_NOT_FOUND("58P01"),
  DUPLICATE_FILE("58P02"),
  INTERNAL_ERROR("XX000"),
  DATA_CORRUPTED("XX001");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  /**
   * Whether the error comes from the circumstances, such as a lost connection, a lack of memory, a
   * cancellation or a failed file access, rather than from the statement or its data.
   */
  public boolean isCircumstantial() {
    return code.startsWith("08")
        || code.startsWith("53")
        || code.startsWith("57")
        || code.startsWith("58");
  }

  /** The five characters that JDBC reports. */
  public String code() {
    return code;
  }
}
