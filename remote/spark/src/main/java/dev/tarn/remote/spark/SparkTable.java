package dev.tarn.remote.spark;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import dev.tarn.remote.sql.NotSendableException;
import dev.tarn.storage.Origin;
import dev.tarn.storage.Urls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.Read;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SetOperation;
import org.apache.spark.connect.proto.SubqueryAlias;
import org.apache.spark.connect.proto.WithColumns;

/**
 * A table as Spark is told to read it: locations and a version, and never a credential.
 *
 * @param description what EXPLAIN says of it
 */
record SparkTable(Relation relation, String description) {
  /** Each partition of plain files is a read of its own in Spark's plan. */
  private static final int MAX_PARTITIONS = 2000;

  /** Spark silently skips files with these names, even if they are listed explicitly. */
  private static final Pattern HIDDEN = Pattern.compile(".*/[_.][^/]*|.*\\._COPYING_");

  /** Spark refuses a whole table that has one of these. */
  private static final Set<Type> UNKNOWN =
      Set.of(
          ScalarType.TIME, ScalarType.TIME_NS, ScalarType.TIMESTAMP_NS, ScalarType.TIMESTAMPTZ_NS);

  /**
   * Defines the columns that a scan reads under a name, or throws a {@link NotSendableException}.
   *
   * @param use which of the statement's scans of this table it is, from 1
   */
  static SparkTable of(String name, TableScan scan, Origin origin, int use, SparkDialect dialect) {
    Set<Variable> needed = scan.neededFromInputs(scan.outputSet());
    Map<Integer, Field> used = new LinkedHashMap<>();
    for (int i = 0; i < scan.columns().size(); i++) {
      Field column = scan.table().columns().get(i);
      boolean read = needed.contains(scan.columns().get(i));
      if (read
          ? !dialect.reads(column.type())
          : !isParquet(origin) && UNKNOWN.contains(column.type())) {
        throw new NotSendableException(
            "the table %s, whose column \"%s\" has the type %s"
                .formatted(scan.name(), column.name(), column.type()));
      }
      if (read) {
        used.put(i, column);
      }
    }
    Relation rows =
        isParquet(origin)
            ? files(scan.name(), origin.parts(), used, dialect)
            : snapshot(origin, use);
    String first = location(origin.parts().getFirst());
    int more = origin.parts().size() - 1;
    return new SparkTable(
        Relation.newBuilder()
            .setSubqueryAlias(SubqueryAlias.newBuilder().setInput(rows).setAlias(name))
            .build(),
        "%s: %s %s%s%s"
            .formatted(
                name,
                origin.format(),
                first,
                more > 0 ? " and " + more + " more" : "",
                origin.version() == null ? "" : " at version " + origin.version()));
  }

  private static boolean isParquet(Origin origin) {
    return origin.format().equals("parquet");
  }

  private static Relation snapshot(Origin origin, int use) {
    String location = location(origin.parts().getFirst());
    if (origin.format().equals("iceberg")) {
      // Spark 4.1 mixes up the columns of two views of one Iceberg table, unless their paths are
      // spelled differently.
      location = location.replaceFirst("/(?=[^/]*$)", "/" + "./".repeat(use - 1));
    }
    Read.DataSource.Builder source =
        Read.DataSource.newBuilder().setFormat(origin.format()).addPaths(location);
    String version = origin.version();
    return read(version == null ? source : source.putOptions("versionAsOf", version));
  }

  /**
   * Tarn's own list of files, with its types and partition values, leaves Spark nothing to infer.
   */
  private static Relation files(
      String table, List<Origin.Part> files, Map<Integer, Field> used, SparkDialect dialect) {
    Map<Map<String, String>, List<String>> partitions = new LinkedHashMap<>();
    for (Origin.Part file : files) {
      if (HIDDEN.matcher(file.location()).matches()) {
        throw new NotSendableException(
            "the table " + table + ", which has a file that Spark would take for hidden");
      }
      Map<String, String> constants = new LinkedHashMap<>();
      used.forEach(
          (index, column) -> {
            if (file.constants().containsKey(index)) {
              constants.put(
                  column.name(), dialect.literal(column.type(), file.constants().get(index)));
            }
          });
      partitions.computeIfAbsent(constants, _ -> new ArrayList<>()).add(location(file));
    }
    if (partitions.size() > MAX_PARTITIONS) {
      throw new NotSendableException(
          "the table " + table + ", which has more than " + MAX_PARTITIONS + " partitions");
    }
    return union(
        Lists.map(
            partitions.entrySet(),
            partition ->
                partition(partition.getValue(), partition.getKey(), used.values(), dialect)));
  }

  private static Relation partition(
      List<String> locations,
      Map<String, String> constants,
      Collection<Field> used,
      SparkDialect dialect) {
    List<Field> stored = Lists.filter(used, column -> !constants.containsKey(column.name()));
    // Without a schema Spark would infer one, and a column that no file has reads as NULL.
    String schema = stored.isEmpty() ? "`no such column` INT" : dialect.fields(stored);
    Relation rows =
        read(
            Read.DataSource.newBuilder()
                .setFormat("parquet")
                .setSchema(schema)
                .addAllPaths(locations)
                .putOptions("__globPaths__", "false")
                .putOptions("recursiveFileLookup", "true"));
    WithColumns.Builder extended = WithColumns.newBuilder().setInput(rows);
    constants.forEach(
        (name, sql) ->
            extended.addAliases(
                Expression.Alias.newBuilder()
                    .addName(name)
                    .setExpr(
                        Expression.newBuilder()
                            .setExpressionString(
                                Expression.ExpressionString.newBuilder().setExpression(sql)))));
    return constants.isEmpty() ? rows : Relation.newBuilder().setWithColumns(extended).build();
  }

  /** A balanced tree, since messages may be nested only so deeply. */
  private static Relation union(List<Relation> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.getFirst()
        : Relation.newBuilder()
            .setSetOp(
                SetOperation.newBuilder()
                    .setSetOpType(SetOperation.SetOpType.SET_OP_TYPE_UNION)
                    .setIsAll(true)
                    .setLeftInput(union(parts.subList(0, half)))
                    .setRightInput(union(parts.subList(half, parts.size()))))
            .build();
  }

  private static Relation read(Read.DataSource.Builder source) {
    return Relation.newBuilder().setRead(Read.newBuilder().setDataSource(source)).build();
  }

  private static String location(Origin.Part part) {
    String location = part.location();
    if (!Urls.isRemote(location)) {
      return location.startsWith("file:") ? location : "file:" + Path.of(location).toAbsolutePath();
    }
    if (location.matches("(?is)https?:.*") || !Urls.shown(location).equals(location)) {
      throw new NotSendableException(
          "the location " + Urls.shown(location) + ", which may hold a credential");
    }
    return location;
  }
}
