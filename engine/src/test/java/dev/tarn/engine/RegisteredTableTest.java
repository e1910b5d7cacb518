package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.TimeStampMilliTZVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RegisteredTableTest {
  enum Size {
    SMALL,
    LARGE
  }

  private record Place(String city, float height) {}

  private record Item(
      int itemId,
      Size size,
      BigDecimal price,
      Instant seen,
      List<Short> marks,
      Map<String, Place> places,
      Boolean sold) {}

  private final TestEngine tarn = new TestEngine();
  private final Engine engine = tarn.engine();

  @AfterEach
  void close() {
    tarn.close();
  }

  @Test
  void recordsComeBackAsTheyWentIn() {
    List<Item> items =
        IntStream.range(0, 5000)
            .mapToObj(
                i ->
                    new Item(
                        i,
                        Size.values()[i % 2],
                        BigDecimal.valueOf(i, 2),
                        Instant.ofEpochMilli(-i),
                        Arrays.asList((short) i, null),
                        Map.of("home", new Place("a city with a long name " + i, 0.1f)),
                        i % 3 == 0 ? null : Boolean.TRUE))
            .toList();
    engine.register("items", Item.class, items);
    assertThat(
            tarn
                .session()
                .execute("SELECT itemId AS ITEM_ID, * EXCLUDE (itemId) FROM items")
                .stream(Item.class))
        .isEqualTo(items);
    assertThat(tarn.rows("SELECT sum(price) FROM items JOIN range(3) t(i) ON i = itemid"))
        .containsExactly("0.03");
    engine.register("items", Place.class, List.of());
    assertThat(tarn.rows("DESCRIBE items")).containsExactly("city | VARCHAR", "height | REAL");
  }

  @Test
  void aStreamNamesWhatDoesNotFit() {
    Session session = tarn.session();
    assertThat(session.prepare("SELECT ? + 1").execute(41).stream(long.class)).containsExactly(42L);
    assertThatThrownBy(() -> session.execute("SELECT 'x' AS city").stream(Place.class))
        .hasMessageContaining("Place.height");
    assertThatThrownBy(() -> session.execute("SELECT 1 AS city, 2 AS height").stream(Place.class))
        .hasMessageContaining("\"city\" is INTEGER");
    assertThatThrownBy(
            () ->
                session.execute("SELECT 'x' AS city, NULL AS height").stream(Place.class).toList())
        .hasMessageContaining("\"height\" is NULL");
    assertThatThrownBy(() -> session.execute("SELECT 1.5 AS n").stream(int.class).toList())
        .hasMessageContaining("is 1.5, which no int");
    assertThat(tarn.memoryInUse()).isZero();
  }

  @Test
  void arrowDataOfEveryTypeComesBack() throws IOException {
    String query =
        """
        SELECT i, i % 2 = 0 AS b, (i % 99)::TINYINT AS t, nullif(i, 3)::HUGEINT AS h, (i / 7.0)::REAL AS r, (-i)::DECIMAL(30, 2) AS d, repeat('é', i % 20) AS s,
          DATE '1969-01-01' + i::INTEGER AS day, TIME '01:02:03' AS clock, TIMESTAMPTZ '2020-01-01 00:00:00+02' AS moment, INTERVAL '1 month 2 days 3 seconds' AS span,
          [{'a': i, 'b': [NULL, 'x']}, NULL] AS nested, map(['k'], [i]) AS m FROM range(9000) t(i)""";
    try (ArrowReader reader = tarn.session().execute(query).toArrow()) {
      engine.register("copied", reader);
    }
    assertThat(tarn.rows("FROM copied")).isEqualTo(tarn.rows(query));
    assertThat(tarn.rows("DESCRIBE copied")).isEqualTo(tarn.rows("DESCRIBE " + query));
  }

  @Test
  void arrowVectorsAreCopied() {
    try (var allocator = new RootAllocator();
        var unsigned = new UInt4Vector("u", allocator);
        var text = new ViewVarCharVector("v", allocator);
        var time = new TimeStampMilliTZVector("t", allocator, "Asia/Tokyo")) {
      unsigned.setSafe(0, -1);
      text.allocateNew();
      text.setSafe(0, "longer than twelve bytes".getBytes(StandardCharsets.UTF_8));
      time.setSafe(0, 1500);
      VectorSchemaRoot root = VectorSchemaRoot.of(unsigned, text, time);
      root.setRowCount(2);
      engine.register("vectors", root);
    }
    assertThat(tarn.rows("FROM vectors"))
        .containsExactly(
            "4294967295 | longer than twelve bytes | 1970-01-01 00:00:01.5+00",
            "NULL | NULL | NULL");
  }

  @Test
  void anOwnTableIsOfferedFiltersAndItsFailuresAreItsOwn() {
    List<Integer> opened = new CopyOnWriteArrayList<>();
    engine.register("tens", new Tens(opened::add));
    assertThat(tarn.rows("SELECT sum(n) FROM tens WHERE n BETWEEN 19 AND 21"))
        .containsExactly("60");
    assertThat(opened).containsExactlyInAnyOrder(1, 2);
    engine.register(
        "tens",
        new Tens(
            _ -> {
              throw new IllegalStateException("gone");
            }));
    assertThatThrownBy(() -> tarn.rows("FROM tens"))
        .hasMessage("The table tens threw java.lang.IllegalStateException: gone");
  }

  /** The numbers below 100, in splits of ten. */
  private record Tens(IntConsumer onRead) implements Table {
    @Override
    public String description() {
      return "tens";
    }

    @Override
    public List<Field> columns() {
      return List.of(new Field("n", ScalarType.BIGINT));
    }

    @Override
    public double rowCount() {
      return 100;
    }

    @Override
    public FilterSupport support(ScanFilter filter) {
      return FilterSupport.INEXACT;
    }

    @Override
    public Scan scan(ScanRequest request) {
      return Scan.ofRows(
          request,
          columns(),
          10,
          split -> {
            long first = split * 10L;
            if (!request.filters().stream()
                .allMatch(filter -> filter.domain(0).overlaps(first, first + 9))) {
              return Stream.empty();
            }
            onRead.accept(split);
            return LongStream.range(first, first + 10).mapToObj(List::of);
          });
    }
  }
}
