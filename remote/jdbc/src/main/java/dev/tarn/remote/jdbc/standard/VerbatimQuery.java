package dev.tarn.remote.jdbc.standard;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.offload.RemotePart;
import dev.tarn.remote.jdbc.RemoteConnection;
import dev.tarn.remote.split.RemoteScan;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A user's query, which is sent exactly as it is and never made part of another.
 *
 * @param wrapper adds what the database needs around the reading of the rows
 */
public record VerbatimQuery(
    String description,
    RemoteConnection remote,
    String sql,
    List<Field> columns,
    UnaryOperator<RemoteScan.Sender> wrapper)
    implements RemotePart {
  static Table open(String database, RemoteConnection remote, StandardTypes types, String sql) {
    return new VerbatimQuery(
        database,
        remote,
        sql,
        remote.get(
            connection -> {
              try (PreparedStatement statement = connection.prepareStatement(sql)) {
                remote.onCancel(statement::cancel);
                ResultSetMetaData metadata = statement.getMetaData();
                if (metadata == null || metadata.getColumnCount() == 0) {
                  throw withoutRows();
                }
                return types.fields(metadata);
              }
            }),
        UnaryOperator.identity());
  }

  public static TarnException withoutRows() {
    return new TarnException(
        SqlState.WRONG_OBJECT_TYPE,
        "remote_query takes one query that returns rows. CALL remote_execute runs other statements");
  }

  @Override
  public double rowCount() {
    return Double.NaN;
  }

  @Override
  public List<String> explain() {
    return List.of("SQL: " + sql);
  }

  @Override
  public Scan scan(ScanRequest request) {
    List<Field> fields = Lists.map(request.columns(), columns::get);
    return new RemoteScan(
        wrapper.apply(new ResultSetSender(remote, sql, fields, request.columns(), request.limit())),
        fields,
        request.context());
  }
}
