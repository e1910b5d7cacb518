package dev.tarn.remote.jdbc.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PreferQueryMode;

/** The options of PostgreSQL's driver that Tarn depends on, whatever a URL or a pool has set. */
public record DriverSettings(PreferQueryMode mode, int prepareThreshold, AutoSave autoSave) {
  /**
   * Only the extended protocol can describe a query without running it. A prepared statement with a
   * name would stay on a server connection that PgBouncer then lends to another client. The
   * driver's own savepoints would get between Tarn's.
   */
  public static final DriverSettings REQUIRED =
      new DriverSettings(PreferQueryMode.EXTENDED, 0, AutoSave.NEVER);

  /** Gives a connection these settings, and returns those that it had. */
  public DriverSettings set(Connection connection) throws SQLException {
    BaseConnection postgres = connection.unwrap(BaseConnection.class);
    DriverSettings before =
        new DriverSettings(
            postgres.getPreferQueryMode(), postgres.getPrepareThreshold(), postgres.getAutosave());
    postgres.getQueryExecutor().setPreferQueryMode(mode);
    postgres.setPrepareThreshold(prepareThreshold);
    postgres.setAutosave(autoSave);
    return before;
  }
}
