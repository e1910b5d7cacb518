package dev.tarn.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tarn.api.Engine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.rowset.SqlRowSet;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** Uses the driver only through the tools that applications put on top of it. */
class JdbcToolsTest {
  private static final String URL = "jdbc:tarn:shop";
  private static final String SCRIPT =
      """
      CREATE TABLE sales (id INTEGER NOT NULL, item VARCHAR, price DECIMAL(9, 2), sold_on DATE);
      INSERT INTO sales VALUES (1, 'tea', 2.50, '2024-02-29'), (2, 'jam', 4, '2024-03-01'), (3, 'tea', NULL, NULL)""";

  record Sale(int id, String item, BigDecimal price, LocalDate soldOn) {}

  private HikariDataSource pool;

  @BeforeEach
  void openPool() {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(URL + "?memory_limit=200MB");
    config.addDataSourceProperty("init", SCRIPT);
    config.setMaximumPoolSize(3);
    config.setSchema("main");
    pool = new HikariDataSource(config);
  }

  @AfterEach
  void closePool() throws SQLException {
    try (Connection last = pool.getConnection()) {
      last.unwrap(Engine.class).close();
    }
    pool.close();
  }

  @Test
  void pooledConnectionsShareOneEngine() throws SQLException {
    try (Connection first = pool.getConnection();
        Connection second = pool.getConnection()) {
      assertThat(first.unwrap(Engine.class)).isSameAs(second.unwrap(Engine.class));
      first.createStatement().execute("CREATE VIEW teas AS FROM sales WHERE item = 'tea'");
    }
    JdbcClient client = JdbcClient.create(pool);
    assertThat(
            IntStream.range(0, 20)
                .parallel()
                .mapToObj(_ -> client.sql("SELECT count(*) FROM teas").query(Long.class).single()))
        .containsOnly(2L);
  }

  @Test
  void aPoolThatEvictsItsOnlyConnectionKeepsItsTables() throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:tarn:evicting");
    config.setMaximumPoolSize(1);
    try (HikariDataSource small = new HikariDataSource(config)) {
      JdbcClient client = JdbcClient.create(small);
      client.sql("CREATE TABLE t AS SELECT 7 AS n").update();
      client.sql("CREATE TEMP TABLE own (n INTEGER)").update();
      assertThatThrownBy(() -> client.sql("CREATE INDEX i ON t (n)").update())
          .hasMessageContaining("not supported");
      assertThat(client.sql("SHOW TABLES").query(String.class).list()).containsExactly("t");
      assertThat(client.sql("FROM t").query(Integer.class).single()).isEqualTo(7);
      small.getConnection().unwrap(Engine.class).close();
    }
  }

  @Test
  void springReadsDatesAndTimesFromARowSet() {
    SqlRowSet rows =
        new JdbcTemplate(pool)
            .queryForRowSet(
                "SELECT sold_on, TIME '10:30', sold_on + TIME '10:30', [sold_on], {'a': id}, price"
                    + " FROM sales WHERE id = 1");
    assertThat(rows.next()).isTrue();
    assertThat(rows.getDate(1)).hasToString("2024-02-29");
    assertThat(rows.getTime(2)).hasToString("10:30:00");
    assertThat(rows.getTimestamp(3)).hasToString("2024-02-29 10:30:00.0");
    assertThat(rows.getBigDecimal(6)).isEqualTo("2.50");
  }

  @Test
  void hikariMakesTheDataSourceFromItsName() {
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName("dev.tarn.jdbc.TarnDataSource");
    config.addDataSourceProperty("url", "jdbc:tarn:?timezone=+05:30");
    config.setAutoCommit(false);
    config.setReadOnly(true);
    try (HikariDataSource other = new HikariDataSource(config)) {
      assertThat(JdbcClient.create(other).sql("SHOW timezone").query(String.class).single())
          .isEqualTo("+05:30");
    }
  }

  @Test
  void springMapsRowsParametersAndErrors() {
    JdbcClient client = JdbcClient.create(pool);
    assertThat(
            client
                .sql("SELECT * FROM sales WHERE id IN (:ids) AND sold_on >= :day")
                .param("ids", List.of(1, 2))
                .param("day", LocalDate.of(2024, 3, 1))
                .query(Sale.class)
                .list())
        .containsExactly(new Sale(2, "jam", new BigDecimal("4.00"), LocalDate.of(2024, 3, 1)));
    assertThat(
            client
                .sql("INSERT INTO sales VALUES (?, ?, ?, ?)")
                .params(4, null, 1.25, null)
                .update())
        .isOne();
    assertThat(
            new JdbcTemplate(pool)
                .batchUpdate(
                    "INSERT INTO sales (id) VALUES (?)",
                    List.of(new Object[] {5}, new Object[] {6})))
        .containsExactly(1, 1);
    TransactionTemplate transaction =
        new TransactionTemplate(new DataSourceTransactionManager(pool));
    transaction.setReadOnly(true);
    assertThat(
            transaction.<Integer>execute(
                _ -> client.sql("SELECT count(*) FROM sales").query(Integer.class).single()))
        .isEqualTo(6);
    assertThatThrownBy(() -> client.sql("SELECT * FROM sale").query().listOfRows())
        .isInstanceOf(BadSqlGrammarException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFAULT", "POSTGRES", "DUCKDB"})
  void jooqBuildsQueries(SQLDialect dialect) {
    DSLContext jooq = DSL.using(pool, dialect);
    var item = DSL.field(DSL.name("item"), String.class);
    var day = DSL.field(DSL.name("sold_on"), LocalDate.class);
    assertThat(
            jooq.select(item, DSL.sum(DSL.field(DSL.name("price"), BigDecimal.class)), DSL.max(day))
                .from(DSL.table(DSL.name("sales")))
                .where(day.lt(LocalDate.of(2025, 1, 1)))
                .and(item.in("tea", "jam"))
                .groupBy(item)
                .orderBy(item)
                .limit(1)
                .offset(1)
                .fetchSingle()
                .intoList())
        .containsExactly("tea", new BigDecimal("2.50"), LocalDate.of(2024, 2, 29));
  }

  @Test
  void jooqReadsTheCatalog() {
    var sales = DSL.using(pool, SQLDialect.DEFAULT).meta().getTables("sales").getFirst();
    assertThat(sales.fields())
        .extracting(field -> field.getName() + " " + field.getType().getSimpleName())
        .containsExactly("id Integer", "item String", "price BigDecimal", "sold_on Date");
    assertThat(sales.getPrimaryKey()).isNull();
  }

  @Test
  void sqlLineConnectsListsAndQueries(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script"),
            """
        !tables
        !columns sales
        !primarykeys sales
        !typeinfo
        !dbinfo
        SELECT item, sum(price) AS total FROM sales GROUP BY 1 ORDER BY 1;
        """);
    var out = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(out);
    sqlLine.setErrorStream(out);
    SqlLine.Status status =
        sqlLine.begin(
            new String[] {
              "-u",
              URL,
              "-n",
              "",
              "-p",
              "",
              "--outputformat=csv",
              "--historyFile=" + folder.resolve("history"),
              "--run=" + script
            },
            InputStream.nullInputStream(),
            false);
    String printed = out.toString(StandardCharsets.UTF_8);
    assertThat(printed)
        .contains("'memory','main','sales','TABLE'", "'price','3','DECIMAL(9,", "'jam','4.00'")
        .doesNotContain("Error", "Exception");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
