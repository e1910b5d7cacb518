<#-- Each operation computes r from a and b. It overflowed if the signs of both pairs differ. -->
<#assign operations = {
  "ADD": {"method": "add", "pairs": [["a", "r"], ["b", "r"]]},
  "SUBTRACT": {"method": "sub", "pairs": [["a", "b"], ["a", "r"]]}
}>
<#macro load name segment flat>
<#if flat>LongVector ${name} = LongVector.fromMemorySegment(LONGS, ${segment}, at, ORDER);</#if>
</#macro>
package dev.tarn.exec.kernel.number;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** {@link ArithmeticLoops#longs} with the Vector API, where that gains. Generated from a template. */
final class VectorArithmeticLoops {
  private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();

  private VectorArithmeticLoops() {}

  static boolean longs(Arithmetic operation, Column left, Column right, MemorySegment results) {
    MemorySegment a = left.values();
    MemorySegment b = right.values();
    int size = left.size();
    if (LONGS.loopBound(size) < size) {
      return ArithmeticLoops.longs(operation, left, right, results);
    }
    return switch (operation) {
    <#list operations as name, operation>
      case ${name} ->
          left.isConstant()
              ? ${operation.method}(Slots.getLong(a, 0), b, results, size)
              : right.isConstant()
                  ? ${operation.method}(a, Slots.getLong(b, 0), results, size)
                  : ${operation.method}(a, b, results, size);
    </#list>
      default -> ArithmeticLoops.longs(operation, left, right, results);
    };
  }
<#list operations as name, operation>
<#list [[true, true], [true, false], [false, true]] as flat>

  private static boolean ${operation.method}(
      ${flat[0]?then("MemorySegment", "long")} left,
      ${flat[1]?then("MemorySegment", "long")} right,
      MemorySegment results,
      int size) {
    <#if !flat[0]>LongVector a = LongVector.broadcast(LONGS, left);</#if>
    <#if !flat[1]>LongVector b = LongVector.broadcast(LONGS, right);</#if>
    LongVector flags = LongVector.zero(LONGS);
    for (int row = 0; row < size; row += LONGS.length()) {
      long at = (long) row * Long.BYTES;
      <@load "a" "left" flat[0]/>
      <@load "b" "right" flat[1]/>
      LongVector r = a.${operation.method}(b);
      <#list operation.pairs as pair>
      LongVector ${pair?is_first?then("first", "second")} = ${pair[0]}.lanewise(VectorOperators.XOR, ${pair[1]});
      </#list>
      flags = flags.or(first.and(second));
      r.intoMemorySegment(results, at, ORDER);
    }
    return flags.reduceLanes(VectorOperators.OR) < 0;
  }
</#list>
</#list>
}
