package dev.tarn.exec.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.expression.Expression.ColumnRef;
import dev.tarn.exec.expression.Expression.In;
import dev.tarn.exec.expression.Expression.Literal;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.runtime.memory.MemoryPool;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The kernels that read text a word at a time, on strings around the lengths where they change. */
class TextKernelTest {
  private static final ExecutionSettings SETTINGS =
      new ExecutionSettings(1, Batch.MAX_ROWS, ZoneOffset.UTC, Instant.EPOCH);
  private static final Expression TEXT = new ColumnRef(0, ScalarType.VARCHAR);

  private final Random random = new Random(1);
  private final MemoryPool pool = new MemoryPool(1L << 28, true);
  private final Allocator memory = pool.newAllocator("test");
  private final List<String> texts =
      Stream.generate(() -> draw("aaaaaaaabbé😀", 30)).limit(256).toList();

  @AfterEach
  void leavesNoMemory() {
    memory.close();
    assertThat(pool.used()).isZero();
    pool.close();
  }

  private String draw(String alphabet, int maxLength) {
    int[] characters = alphabet.codePoints().toArray();
    return random
        .ints(random.nextInt(maxLength), 0, characters.length)
        .mapToObj(i -> Character.toString(characters[i]))
        .collect(Collectors.joining());
  }

  private void check(Expression expression, Function<String, Object> expected) {
    Batch batch = Batch.of(texts.size(), Values.column(ScalarType.VARCHAR, texts, memory));
    Column result = new Projector(List.of(expression), SETTINGS, memory).project(batch).column(0);
    assertThat(IntStream.range(0, texts.size()).mapToObj(row -> Values.get(result, row)).toList())
        .as("%s", expression)
        .isEqualTo(texts.stream().map(expected).toList());
  }

  @Test
  void likeAgreesWithRegularExpressions() {
    for (int i = 0; i < 400; i++) {
      String like = i % 2 == 0 ? draw("aaab%%_é", 8) : "%" + draw("aaaaaaab%", 12) + "%";
      Pattern pattern = Pattern.compile(like.replaceAll("%+", ".*").replace("_", "."));
      check(
          Expressions.call("like", TEXT, new Literal(ScalarType.VARCHAR, like)),
          text -> pattern.matcher(text).matches());
    }
  }

  @Test
  void lengthAndSubstringCountCharacters() {
    check(Expressions.call("length", TEXT), text -> text.codePoints().count());
    for (int i = 0; i < 100; i++) {
      long start = random.nextInt(1, 20);
      long count = random.nextInt(25);
      check(
          Expressions.call(
              "substring",
              TEXT,
              new Literal(ScalarType.BIGINT, start),
              new Literal(ScalarType.BIGINT, count)),
          text ->
              text.codePoints()
                  .skip(start - 1)
                  .limit(count)
                  .mapToObj(Character::toString)
                  .collect(Collectors.joining()));
    }
  }

  @Test
  void inTakesFiftyThousandItems() {
    List<String> items = Stream.generate(() -> draw("aaaaaaaabbé😀", 30)).limit(50_000).toList();
    check(new In(TEXT, items), new HashSet<>(items)::contains);
  }
}
