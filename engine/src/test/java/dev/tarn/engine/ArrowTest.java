package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Result;
import dev.tarn.api.TarnException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.TransferPair;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.apache.arrow.vector.validate.ValidateVectorDataVisitor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrowTest {
  @AutoClose private final TestEngine tarn = new TestEngine();
  @AutoClose private final BufferAllocator allocator = new RootAllocator();

  private static List<String> firstColumn(ArrowReader reader) throws IOException {
    List<String> values = new ArrayList<>();
    try (reader) {
      while (reader.loadNextBatch()) {
        FieldVector vector = reader.getVectorSchemaRoot().getVector(0);
        // Arrow's check of types takes a map for a list, so only its other checks run.
        vector.accept(new ValidateVectorBufferVisitor(), null);
        vector.accept(new ValidateVectorDataVisitor(), null);
        for (int row = 0; row < vector.getValueCount(); row++) {
          Object value = vector.getObject(row);
          values.add(
              value instanceof byte[] bytes
                  ? HexFormat.of().formatHex(bytes)
                  : String.valueOf(value));
        }
      }
    }
    return values;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NULL | Null | null
          true | Bool | true
          (-3)::TINYINT | Int(8, true) | -3
          (-300)::SMALLINT | Int(16, true) | -300
          -70000 | Int(32, true) | -70000
          -5000000000 | Int(64, true) | -5000000000
          '-17014118346046923173168730371588410572'::HUGEINT | Decimal(39, 0, 256) | -17014118346046923173168730371588410572
          -1.25::DECIMAL(5,2) | Decimal(5, 2, 128) | -1.25
          '-12345678901234567890.5'::DECIMAL(30,1) | Decimal(30, 1, 128) | -12345678901234567890.5
          1.5::REAL | FloatingPoint(SINGLE) | 1.5
          0.1::DOUBLE | FloatingPoint(DOUBLE) | 0.1
          'längre än tolv tecken' | Utf8 | längre än tolv tecken
          'ab'::BYTEA | Binary | 6162
          'f0112233-4455-6677-8899-aabbccddeeff'::UUID | FixedSizeBinary(16) | f0112233445566778899aabbccddeeff
          DATE '1969-12-31' | Date(DAY) | -1
          TIME '00:00:01.5' | Time(MICROSECOND, 64) | 1500000
          TIMESTAMP '2024-02-29 01:02:03.000004' | Timestamp(MICROSECOND, null) | 2024-02-29T01:02:03.000004
          '1970-01-01 01:00:01+01'::TIMESTAMPTZ | Timestamp(MICROSECOND, UTC) | 1000000
          INTERVAL '1 month -2 days 3 seconds' | Interval(MONTH_DAY_NANO) | P1M-2D PT3S
          [['a', NULL], NULL, []] | List | [["a",null],null,[]]
          named_struct('a', 1, 'b', [2, 3]) | Struct | {"a":1,"b":[2,3]}
          map(['k', 'l'], [1, NULL]) | Map(false) | [{"key":"k","value":1},{"key":"l"}]
          """)
  void copiesEveryTypeAndItsNulls(String value, String type, String expected) throws IOException {
    String query = "SELECT CASE WHEN x %% 2 = 1 THEN %s END FROM range(5) t(x)".formatted(value);
    ArrowReader reader = tarn.session().execute(query).toArrow(allocator);
    assertThat(reader.getVectorSchemaRoot().getVector(0).getField().getType()).hasToString(type);
    assertThat(firstColumn(reader)).containsExactly("null", expected, "null", expected, "null");
  }

  @Test
  void streamsTheRowsThatAreLeft() throws IOException {
    Result result =
        tarn.session().execute("SELECT [x, x, x, x, x, x, x, -x] FROM range(10000) t(x)");
    result.next();
    assertThat(firstColumn(result.toArrow()))
        .hasSize(9999)
        .startsWith("[1,1,1,1,1,1,1,-1]")
        .endsWith("[9999,9999,9999,9999,9999,9999,9999,-9999]");
  }

  @Test
  void vectorsOutliveTheEngine() throws IOException {
    ArrowReader reader =
        tarn.session().execute("SELECT 'more than twelve bytes'").toArrow(allocator);
    reader.loadNextBatch();
    TransferPair kept = reader.getVectorSchemaRoot().getVector(0).getTransferPair(allocator);
    kept.transfer();
    reader.close();
    tarn.close();
    try (var vector = kept.getTo()) {
      assertThat(vector.getObject(0)).hasToString("more than twelve bytes");
    }
  }

  @Test
  void closingFreesNoVectorThatIsBeingFilled() throws Exception {
    AtomicReference<Runnable> onAllocation = new AtomicReference<>(() -> {});
    AllocationListener listener =
        new AllocationListener() {
          @Override
          public void onPreAllocation(long size) {
            onAllocation.get().run();
          }
        };
    try (BufferAllocator watched = new RootAllocator(listener, Long.MAX_VALUE)) {
      ArrowReader reader = tarn.session().execute("SELECT 1 AS a, 2 AS b").toArrow(watched);
      FutureTask<Boolean> closing =
          new FutureTask<>(
              () -> {
                reader.close();
                return true;
              });
      Thread closer = new Thread(closing);
      AtomicLong held = new AtomicLong();
      onAllocation.set(
          () -> {
            if (watched.getAllocatedMemory() > 0 && closer.getState() == Thread.State.NEW) {
              closer.start();
              while (closer.getState() != Thread.State.BLOCKED) {
                Thread.onSpinWait();
              }
              held.set(watched.getAllocatedMemory());
            }
          });
      reader.loadNextBatch();
      closing.get();
      assertThat(held.get()).isPositive();
      assertThatThrownBy(reader::loadNextBatch).hasMessageContaining("closed");
    }
  }

  @Test
  void aFullAllocatorIsTarnsError() throws IOException {
    try (BufferAllocator small = new RootAllocator(100);
        ArrowReader reader = tarn.session().execute("SELECT * FROM range(1000)").toArrow(small)) {
      assertThatThrownBy(reader::loadNextBatch)
          .isInstanceOf(TarnException.class)
          .hasMessageContaining("allocator");
    }
  }
}
