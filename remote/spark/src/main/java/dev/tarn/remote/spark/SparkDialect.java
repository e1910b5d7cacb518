package dev.tarn.remote.spark;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.time.DatePart;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import dev.tarn.remote.sql.CommonFunctionsDialect;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark's SQL, under the settings that {@link #SETTINGS} makes sure of. */
final class SparkDialect extends CommonFunctionsDialect {
  /** What the message of the one error that Tarn has Spark raise looks like. */
  static final Pattern OUT_OF_RANGE =
      Pattern.compile("\\[USER_RAISED_EXCEPTION] (The result is out of range for \\w+)");

  /** Fixes every Spark setting through which a cluster's configuration could change a result. */
  static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("spark.sql.ansi.enabled", "true"),
          // Iceberg reads a location through this catalog, and would otherwise look for Hive to
          // make it.
          Map.entry("spark.sql.catalog.default_iceberg", "org.apache.iceberg.spark.SparkCatalog"),
          Map.entry("spark.sql.catalog.default_iceberg.type", "hadoop"),
          Map.entry("spark.sql.catalog.default_iceberg.warehouse", "file:/unused"),
          Map.entry("spark.sql.session.timeZone", "UTC"),
          Map.entry("spark.sql.timestampType", "TIMESTAMP_LTZ"),
          Map.entry("spark.sql.caseSensitive", "false"),
          Map.entry("spark.sql.decimalOperations.allowPrecisionLoss", "false"),
          Map.entry("spark.sql.parser.escapedStringLiterals", "false"),
          Map.entry("spark.sql.parser.quotedRegexColumnNames", "false"),
          Map.entry("spark.sql.variable.substitute", "false"),
          Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
          Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
          Map.entry("spark.sql.execution.arrow.useLargeVarTypes", "false"),
          Map.entry("spark.sql.execution.arrow.compression.codec", "none"));

  @Override
  public boolean has(Feature feature) {
    return feature != Feature.GRAND_TOTALS
        && feature != Feature.CTES_COMPUTED_ONCE
        && feature != Feature.NULL_AWARE_IN;
  }

  @Override
  public boolean computes(Type type) {
    return isNumber(type)
        || type == ScalarType.BOOLEAN
        || type == ScalarType.VARCHAR
        || type == ScalarType.BINARY
        || type == ScalarType.DATE
        || type == ScalarType.TIMESTAMP
        || type == ScalarType.TIMESTAMPTZ;
  }

  /** Whether Spark reads a stored column of a type with the same values. */
  boolean reads(Type type) {
    return type.isNested()
        ? Lists.all(type.children(), this::reads)
        : computes(type) && type != ScalarType.HUGEINT;
  }

  @Override
  public String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** The columns of a table, or the fields of a struct. */
  String fields(List<Field> fields) {
    return String.join(
        ", ", Lists.map(fields, field -> quote(field.name()) + " " + typeName(field.type())));
  }

  @Override
  protected String typeName(Type type) {
    return switch (type) {
      case ScalarType.HUGEINT -> "DECIMAL(38,0)";
      case ScalarType.REAL -> "FLOAT";
      case ScalarType.VARCHAR -> "STRING";
      case ScalarType.TIMESTAMP -> "TIMESTAMP_NTZ";
      case ScalarType.TIMESTAMPTZ -> "TIMESTAMP_LTZ";
      case ListType list -> "ARRAY<" + typeName(list.element()) + ">";
      case MapType map -> "MAP<" + typeName(map.key()) + ", " + typeName(map.value()) + ">";
      case StructType struct -> "STRUCT<" + fields(struct.fields()) + ">";
      default -> type.toString();
    };
  }

  @Override
  protected @Nullable String constant(Type type, Object value) {
    if (value instanceof Interval span) {
      return "make_interval(0, %s, 0, %s, 0, 0, %s)"
          .formatted(span.months(), span.days(), digits(BigDecimal.valueOf(span.micros(), 6)));
    }
    if (!computes(type)) {
      return null;
    }
    return switch (value) {
      case Boolean flag -> flag ? "TRUE" : "FALSE";
      case String text ->
          "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("$", "\\u0024") + "'";
      case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
      case Long number when type == ScalarType.INTEGER -> digits(number);
      case BigDecimal number -> as(type, "'" + number.toPlainString() + "'");
      case BigInteger number when number.abs().toString().length() > DecimalType.MAX_PRECISION ->
          null;
      case Number number -> as(type, "'" + number + "'");
      default -> temporal(typeName(type), value);
    };
  }

  @Override
  protected String notDistinct(String left, String right, Type type) {
    return infix("<=>", List.of(left, right));
  }

  @Override
  protected String summand(String value, Type type) {
    return isInteger(type) && !type.isWide() && type != ScalarType.BIGINT
        ? value
        : super.summand(value, type);
  }

  @Override
  protected @Nullable String quotient(Type type, String left, String right) {
    return type.isWide() ? null : as(type, infix("DIV", List.of(left, right)));
  }

  @Override
  protected @Nullable String decimalQuotient(
      DecimalType result, DecimalOperand dividend, DecimalOperand divisor) {
    SparkDivision types = SparkDivision.withResultScale(result, dividend.type(), divisor.type());
    return types == null
        ? null
        : infix(
            "/", List.of(as(types.dividend(), dividend.sql()), as(types.divisor(), divisor.sql())));
  }

  /** Under {@link #SETTINGS}, Spark keeps all digits after the point and overflows instead. */
  @Override
  protected @Nullable String roundedProduct(int scale, String left, String right) {
    return null;
  }

  @Override
  protected @Nullable String outOfRange(Type type) {
    return "raise_error('The result is out of range for " + type + "')";
  }

  @Override
  protected @Nullable String extract(DatePart part, String value) {
    return switch (part) {
      case YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, DOY ->
          "extract(" + part + " FROM " + value + ")";
      case DOW -> "(dayofweek(" + value + ") - 1)";
      case ISODOW -> "(weekday(" + value + ") + 1)";
      default -> null;
    };
  }

  /** Spark lets the escape stand only before a wildcard or itself. */
  @Override
  protected boolean readsPattern(String pattern) {
    return !pattern.replaceAll("\\\\[%_\\\\]", "").contains("\\");
  }

  @Override
  protected @Nullable String function(Call call, List<String> operands) {
    List<Type> types = Lists.map(call.operands(), Rex::type);
    if (types.equals(List.of(ScalarType.DATE, ScalarType.BIGINT))
        && (call.is("+") || call.is("-"))) {
      return "date_from_unix_date("
          + as(
              ScalarType.INTEGER,
              infix(call.name(), List.of("unix_date(" + operands.get(0) + ")", operands.get(1))))
          + ")";
    }
    if (types.equals(List.of(ScalarType.DATE, ScalarType.DATE)) && call.is("-")) {
      return as(ScalarType.BIGINT, call("datediff", operands));
    }
    if (types.equals(List.of(ScalarType.VARCHAR, ScalarType.VARCHAR))
        && (call.is("starts_with") || call.is("ends_with"))) {
      return call(call.name().replace("_", ""), operands);
    }
    return super.function(call, operands);
  }
}
