package dev.tarn.exec.relational;

import static dev.tarn.exec.row.PlanRunner.assertSameRows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.row.PlanRunner;
import dev.tarn.exec.row.RandomRows;
import dev.tarn.exec.row.RowsOperator;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RelationalTest {
  private final RowsOperator input =
      new RowsOperator(
          Stream.concat(RandomRows.TYPES.stream(), Stream.of(ScalarType.BIGINT)).toList(),
          RandomRows.numbered(RandomRows.TYPES, 1000, new Random(1)));

  @Test
  void limitKeepsTheOrderAndStopsItsInput() {
    List<List<@Nullable Object>> rows =
        PlanRunner.rows(
            new LimitOperator(new UnionAllOperator(List.of(input, input)), 50, 33),
            3,
            7,
            execution -> {
              assertEquals(1, execution.profile(input).runs());
              assertTrue(execution.profile(input).rows() < 200);
            });
    assertSameRows(input.rows().subList(33, 83), rows, "limit");
  }

  @Test
  void sharedPlanRunsOnce() {
    SharedPlan shared = new SharedPlan(input);
    List<List<@Nullable Object>> rows =
        PlanRunner.rows(
            new UnionAllOperator(List.of(shared.newReader(), shared.newReader())),
            1,
            50,
            execution -> assertEquals(1, execution.profile(input).runs()));
    assertSameRows(
        Collections.nCopies(2, input.rows()).stream().flatMap(List::stream).toList(),
        rows,
        "shared");
  }

  @Test
  void valuesGiveTheirRows() {
    assertSameRows(
        input.rows(),
        PlanRunner.rows(new ValuesOperator(input.types(), input.rows()), 2, 64),
        "values");
    assertEquals(
        List.of(List.of()),
        PlanRunner.rows(new ValuesOperator(List.of(), List.of(List.of())), 2, 64));
  }
}
