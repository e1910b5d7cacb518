package dev.tarn.runtime.column;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.MemoryPool;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ColumnTest {
  private static final Map<Type, List<Object>> SAMPLES =
      Map.of(
          ScalarType.BIGINT,
          List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE),
          ScalarType.DOUBLE,
          List.of(Double.NEGATIVE_INFINITY, 1.5, Double.NaN),
          ScalarType.VARCHAR,
          List.of(
              "",
              "a",
              "a\0",
              "exactly 12 b",
              "exactly 12 by",
              "exactly 12 by and more",
              "\uFFFD",
              "😀"),
          ScalarType.UUID,
          List.of(new UUID(1, -1), new UUID(-1, 1)),
          ScalarType.INTERVAL,
          List.of(new Interval(-1, -2, -3), new Interval(0, 29, 0), new Interval(1, 0, 0)),
          ScalarType.TIMESTAMPTZ_NS,
          List.of(Instant.EPOCH.plusNanos(Long.MIN_VALUE), Instant.EPOCH.minusNanos(1)),
          new DecimalType(38, 2),
          List.of(new BigDecimal("-123456789012345678901234567890.12"), new BigDecimal("0.50")),
          new MapType(ScalarType.VARCHAR, new ListType(ScalarType.DATE)),
          List.of(List.of(), List.of(List.of("key", Arrays.asList(LocalDate.EPOCH, null)))));

  @AutoClose private final MemoryPool pool = new MemoryPool(1 << 26, true);
  @AutoClose private final Allocator memory = pool.newAllocator("Test");

  @Test
  void valuesSurviveGatheringAndCopying() {
    Random random = new Random(1);
    SAMPLES.forEach(
        (type, samples) -> {
          List<Object> values = new ArrayList<>(samples);
          values.add(null);
          int[] rows = random.ints(300, 0, values.size()).toArray();
          Column gathered =
              new ColumnBuffer(memory)
                  .gather(Values.column(type, values, memory), rows, rows.length);
          ColumnBuilder copy = new ColumnBuilder(type, memory);
          copy.appendAll(gathered.repeat(70));
          copy.clear();
          copy.appendAll(gathered);
          assertThat(read(copy.build()))
              .isEqualTo(Arrays.stream(rows).mapToObj(values::get).toList());
        });
  }

  @Test
  void samplesAreInOrder() {
    SAMPLES.values().forEach(samples -> assertThat(samples).isSortedAccordingTo(Values::compare));
  }

  @Test
  void viewsCompareByTheirBytes() {
    Column text = Values.column(ScalarType.VARCHAR, SAMPLES.get(ScalarType.VARCHAR), memory);
    MemorySegment views = text.values();
    for (int i = 0; i < text.size(); i++) {
      for (int j = 0; j < text.size(); j++) {
        int order =
            Views.compare(
                Slots.low(views, i),
                Slots.high(views, i),
                text.buffers(),
                Slots.low(views, j),
                Slots.high(views, j),
                text.buffers());
        assertThat(Integer.signum(order)).isEqualTo(Integer.compare(i, j));
      }
    }
  }

  @Test
  void aNarrowDictionaryWidensInPlace() {
    Column narrow =
        Values.column(ScalarType.BIGINT, Arrays.asList(-1L, null, 5L), memory)
            .as(ScalarType.HUGEINT);
    MemorySegment indexes = memory.allocate(16);
    MemorySegment.copy(new int[] {2, 0, 1, 0}, 0, indexes, Slots.INT, 0, 4);
    Column wide = new ColumnBuffer(memory).widen(Column.encoded(narrow, 4, indexes));
    assertThat(wide.layout()).isEqualTo(Layout.INT128);
    assertThat(read(wide))
        .containsExactly(
            BigInteger.valueOf(5), BigInteger.valueOf(-1), null, BigInteger.valueOf(-1));
  }

  private static List<Object> read(Column column) {
    return IntStream.range(0, column.size()).mapToObj(row -> Values.get(column, row)).toList();
  }
}
