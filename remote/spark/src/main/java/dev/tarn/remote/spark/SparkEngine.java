package dev.tarn.remote.spark;

import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Layout;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.remote.split.RemoteEngine;
import dev.tarn.remote.split.RemoteScan;
import dev.tarn.remote.sql.Dialect;
import dev.tarn.remote.sql.NotSendableException;
import dev.tarn.remote.sql.Source;
import dev.tarn.storage.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.WithRelations;
import org.jspecify.annotations.Nullable;

/** Spark, as one statement uses it. Each query takes the definitions of its tables along. */
final class SparkEngine implements RemoteEngine {
  private final String url;
  private final SparkDialect dialect = new SparkDialect();
  private final Map<String, SparkTable> tables = new ConcurrentHashMap<>();

  private final Map<String, Integer> uses = new HashMap<>();

  SparkEngine(String url) {
    this.url = url;
  }

  @Override
  public String name() {
    return "Spark";
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public boolean expectsAllTables() {
    return true;
  }

  @Override
  public Source source(TableScan scan) {
    Origin origin = scan.table() instanceof Origin.Provider files ? files.origin() : null;
    if (origin == null) {
      throw new NotSendableException("the table " + scan.name() + ", which Spark cannot read");
    }
    String name = "table" + (tables.size() + 1);
    tables.put(
        name,
        SparkTable.of(
            name,
            scan,
            origin,
            uses.merge(origin.parts().getFirst().location(), 1, Integer::sum),
            dialect));
    return new Source(name, Lists.map(scan.table().columns(), SparkEngine::column));
  }

  /**
   * Spark skips row groups by their bounds, from which many writers omit NaN. Wrapping a
   * floating-point column in a multiplication prevents that skipping.
   */
  private static Source.SourceColumn column(Field field) {
    return field.type().layout() == Layout.DOUBLE
        ? new Source.SourceColumn(
            field.name(), value -> "(" + value + " * CAST(1 AS FLOAT))", false)
        : new Source.SourceColumn(field.name());
  }

  private List<SparkTable> tablesOf(RemoteQuery query) {
    return Lists.map(query.sources(), name -> Objects.requireNonNull(tables.get(name)));
  }

  private Plan plan(RemoteQuery query) {
    WithRelations.Builder sql =
        WithRelations.newBuilder()
            .setRoot(Relation.newBuilder().setSql(SQL.newBuilder().setQuery(query.sql())))
            .addAllReferences(Lists.map(tablesOf(query), SparkTable::relation));
    return Plan.newBuilder().setRoot(Relation.newBuilder().setWithRelations(sql)).build();
  }

  @Override
  public List<String> explain(RemoteQuery query) {
    List<String> lines = Lists.map(tablesOf(query), SparkTable::description);
    lines.add("Spark's plan:");
    try (SparkSession session = new SparkSession(SparkAddress.parse(url))) {
      session
          .explain(plan(query))
          .lines()
          .filter(line -> !line.isBlank())
          .forEach(line -> lines.add("  " + line));
    }
    return lines;
  }

  @Override
  public Scan scan(RemoteQuery query, ScanRequest request) {
    Plan plan = plan(query);
    SparkAddress address = SparkAddress.parse(url);
    return new RemoteScan(
        new RemoteScan.Sender() {
          private volatile @Nullable SparkSession running;

          @Override
          public void send(Predicate<RemoteScan.Chunk> receiver) {
            try (SparkSession session = new SparkSession(address)) {
              running = session;
              session.execute(
                  plan,
                  bytes -> ArrowStream.read(bytes, query.columns()).stream().allMatch(receiver));
            }
          }

          @Override
          public void cancel() {
            SparkSession session = running;
            if (session != null) {
              session.close();
            }
          }

          @Override
          public void abort() {
            cancel();
          }
        },
        query.columns(),
        request.context());
  }
}
