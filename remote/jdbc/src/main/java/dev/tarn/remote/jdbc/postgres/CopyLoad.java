package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.TarnException;
import dev.tarn.api.type.Field;
import dev.tarn.planner.logical.Lists;
import dev.tarn.remote.jdbc.Connector;
import dev.tarn.remote.jdbc.Link;
import dev.tarn.remote.jdbc.Load;
import dev.tarn.remote.split.Feed;
import dev.tarn.remote.sql.Dialect;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Loads rows through COPY in its text format, which every type of column reads. */
final class CopyLoad extends Load {
  private final String sql;

  CopyLoad(
      Connector connector,
      Dialect dialect,
      String table,
      List<Field> columns,
      List<Integer> given) {
    super(connector, columns, given);
    if (given.isEmpty()) {
      throw TarnException.unsupported("DEFAULT VALUES for a table in PostgreSQL");
    }
    sql =
        "COPY %s (%s) FROM STDIN"
            .formatted(
                table,
                String.join(
                    ", ", Lists.map(givenColumns(), column -> dialect.quote(column.name()))));
  }

  @Override
  protected void send(Link link, Connection connection, List<List<@Nullable Object>> rows)
      throws SQLException {
    PGConnection postgres = connection.unwrap(PGConnection.class);
    link.onCancel(postgres::cancelQuery);
    CopyIn copy = postgres.getCopyAPI().copyIn(sql);
    StringBuilder text = new StringBuilder();
    for (List<@Nullable Object> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        Object value = row.get(i);
        if (value == null) {
          text.append("\\N");
        } else {
          escape(InputText.of(value), text);
        }
        text.append(i + 1 < row.size() ? '\t' : '\n');
      }
      if (text.length() >= Feed.CHUNK_BYTES) {
        flush(text, copy);
      }
    }
    flush(text, copy);
    copy.endCopy();
  }

  private static void flush(StringBuilder text, CopyIn copy) throws SQLException {
    byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
    copy.writeToCopy(bytes, 0, bytes.length);
    text.setLength(0);
  }

  private static void escape(String value, StringBuilder text) {
    for (int i = 0; i < value.length(); i++) {
      switch (value.charAt(i)) {
        case '\\' -> text.append("\\\\");
        case '\t' -> text.append("\\t");
        case '\n' -> text.append("\\n");
        case '\r' -> text.append("\\r");
        default -> text.append(value.charAt(i));
      }
    }
  }
}
