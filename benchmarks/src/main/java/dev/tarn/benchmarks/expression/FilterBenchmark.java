package dev.tarn.benchmarks.expression;

import static dev.tarn.exec.expression.Expressions.call;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.expression.Condition;
import dev.tarn.exec.expression.Expression;
import dev.tarn.exec.expression.Expression.ColumnRef;
import dev.tarn.exec.expression.Expression.In;
import dev.tarn.exec.expression.Expression.Literal;
import dev.tarn.exec.expression.Expressions;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.runtime.memory.MemoryPool;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time for each row of a condition, over enough random rows to defeat branch prediction. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class FilterBenchmark {
  private static final int BATCHES = 8;
  private static final int ROWS = Batch.MAX_ROWS;
  private static final Type MONEY = new DecimalType(15, 2);
  private static final List<String> WORDS =
      List.of(
          "special",
          "requests",
          "packages",
          "sleep",
          "final",
          "regular",
          "accounts",
          "deposits",
          "across",
          "the",
          "slyly",
          "ironic");

  private static final Expression NUMBER = new ColumnRef(0, ScalarType.BIGINT);
  private static final Expression OTHER = new ColumnRef(1, ScalarType.BIGINT);
  private static final Expression PRICE = new ColumnRef(2, MONEY);
  private static final Expression WORD = new ColumnRef(3, ScalarType.VARCHAR);
  private static final Expression SENTENCE = new ColumnRef(4, ScalarType.VARCHAR);
  private static final Expression CODED_WORD = new ColumnRef(5, ScalarType.VARCHAR);

  /** The conditions. Numbers are from 0 to a million. */
  public enum Filter {
    RANGE,
    TWO_COLUMNS,
    CONJUNCTION,
    DISJUNCTION,
    IN_50000,
    SUM,
    DECIMAL_PRODUCT,
    TEXT_EQUAL,
    DICTIONARY,
    LIKE,
    SUBSTRING,
    UPPER,
    REGEX;

    Expression condition() {
      Expression low = call("<", NUMBER, number(500_000));
      return switch (this) {
        case RANGE -> Expressions.and(List.of(low, call(">=", NUMBER, number(100_000))));
        case TWO_COLUMNS -> call("<", NUMBER, OTHER);
        case CONJUNCTION -> Expressions.and(List.of(low, call(">", OTHER, number(500_000))));
        case DISJUNCTION -> new Expression.Or(List.of(low, call(">", OTHER, number(500_000))));
        case IN_50000 -> new In(NUMBER, new Random(2).longs(50_000, 0, 2_000_000).boxed().toList());
        case DECIMAL_PRODUCT -> call(">", call("*", PRICE, call("-", number(1), PRICE)), number(0));
        case SUM -> call("<", call("+", NUMBER, OTHER), number(500_000));
        case TEXT_EQUAL -> call("=", WORD, text("final"));
        case DICTIONARY -> call("like", CODED_WORD, text("%al"));
        case LIKE -> call("like", SENTENCE, text("%special%requests%"));
        case SUBSTRING ->
            new In(call("substring", SENTENCE, number(1), number(2)), List.of("sp", "re"));
        case UPPER -> call("=", call("upper", WORD), text("FINAL"));
        case REGEX -> call("regexp_like", SENTENCE, text("^s\\w+ (the|final)"));
      };
    }
  }

  @Param public Filter filter;

  private final List<Batch> batches = new ArrayList<>();
  private final int[] selected = new int[ROWS];
  private final Random random = new Random(1);
  private MemoryPool pool;
  private Allocator memory;
  private Condition condition;

  private static Expression number(long value) {
    return new Literal(ScalarType.INTEGER, value);
  }

  private static Expression text(String value) {
    return new Literal(ScalarType.VARCHAR, value);
  }

  @Setup
  public void prepare() {
    pool = new MemoryPool(1L << 28, false);
    memory = pool.newAllocator("benchmark");
    Column dictionary = Values.column(ScalarType.VARCHAR, WORDS, memory);
    for (int i = 0; i < BATCHES; i++) {
      MemorySegment indexes = memory.allocate((long) ROWS * Integer.BYTES);
      IntStream.range(0, ROWS)
          .forEach(row -> Slots.setInt(indexes, row, random.nextInt(WORDS.size())));
      batches.add(
          Batch.of(
              ROWS,
              numbers(),
              numbers(),
              numbers().as(MONEY),
              sentences(1),
              sentences(7),
              Column.encoded(dictionary, ROWS, indexes)));
    }
    condition =
        new Condition(
            filter.condition(),
            new ExecutionSettings(1, ROWS, ZoneOffset.UTC, Instant.EPOCH),
            memory);
  }

  private Column numbers() {
    return Values.column(
        ScalarType.BIGINT, random.longs(ROWS, 0, 1_000_000).boxed().toList(), memory);
  }

  private Column sentences(int words) {
    Supplier<String> sentence =
        () ->
            random
                .ints(words, 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(Collectors.joining(" "));
    return Values.column(
        ScalarType.VARCHAR, Stream.generate(sentence).limit(ROWS).toList(), memory);
  }

  @Benchmark
  @OperationsPerInvocation(BATCHES * ROWS)
  public int select() {
    int passed = 0;
    for (Batch batch : batches) {
      passed += condition.select(batch, selected);
    }
    return passed;
  }

  @TearDown
  public void release() {
    memory.close();
    pool.close();
  }
}
