<#--
  Each operation computes r from a and b, and ORs a word into flags. The test on the flags is true
  if any row may have overflowed or divided by zero.
-->
<#assign
  divisor = "(b | Selections.isZero(b))"
  zeroDivisor = "((long) Selections.isZero(b) << 63)"
  notFinite = "(Double.doubleToRawLongBits(r) & Long.MAX_VALUE) + (1L << 52)"
  kinds = {
    "long": {
      "ADD": {"result": "a + b", "flag": "(a ^ r) & (b ^ r)"},
      "SUBTRACT": {"result": "a - b", "flag": "(a ^ b) & (a ^ r)"},
      "MULTIPLY": {"result": "a * b", "flag": "Math.multiplyHigh(a, b) ^ (r >> 63)", "test": "!= 0"},
      "DIVIDE": {"result": "a / ${divisor}", "flag": "${zeroDivisor} | (a & b & r)"},
      "REMAINDER": {"result": "a % ${divisor}", "flag": zeroDivisor}
    },
    "double": {
      "ADD": {"result": "a + b", "flag": notFinite},
      "SUBTRACT": {"result": "a - b", "flag": notFinite},
      "MULTIPLY": {"result": "a * b", "flag": notFinite},
      "DIVIDE": {"result": "a / b", "flag": notFinite},
      "REMAINDER": {"result": "a % b", "flag": notFinite}
    }
  }>
package dev.tarn.exec.kernel.number;

import dev.tarn.exec.kernel.Selections;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/**
 * Computes every slot, those of NULLs too, and returns whether any result may be wrong. Generated
 * from a template.
 */
final class ArithmeticLoops {
  private ArithmeticLoops() {}
<#list kinds as kind, operations>
<#assign Kind = kind?cap_first>

  /** At most one side may be constant. */
  static boolean ${kind}s(Arithmetic operation, Column left, Column right, MemorySegment results) {
    MemorySegment a = left.values();
    MemorySegment b = right.values();
    int size = left.size();
    return switch (operation) {
    <#list operations as name, operation>
      <#assign method = name?lower_case + Kind + "s">
      case ${name} ->
          left.isConstant()
              ? ${method}(Slots.get${Kind}(a, 0), b, results, size)
              : right.isConstant()
                  ? ${method}(a, Slots.get${Kind}(b, 0), results, size)
                  : ${method}(a, b, results, size);
    </#list>
    };
  }
<#list operations as name, operation>
<#list [[true, true], [true, false], [false, true]] as flat>

  private static boolean ${name?lower_case}${Kind}s(
      ${flat[0]?then("MemorySegment left", kind + " a")},
      ${flat[1]?then("MemorySegment right", kind + " b")},
      MemorySegment results,
      int size) {
    long flags = 0;
    for (int row = 0; row < size; row++) {
      <#if flat[0]>
      ${kind} a = Slots.get${Kind}(left, row);
      </#if>
      <#if flat[1]>
      ${kind} b = Slots.get${Kind}(right, row);
      </#if>
      ${kind} r = ${operation.result};
      flags |= ${operation.flag};
      Slots.set${Kind}(results, row, r);
    }
    return flags ${operation.test!"< 0"};
  }
</#list>
</#list>
</#list>

  /** Rounds in place, and returns whether any result is infinite or NaN. */
  static boolean roundToFloats(MemorySegment results, int size) {
    long flags = 0;
    for (int row = 0; row < size; row++) {
      double r = (float) Slots.getDouble(results, row);
      flags |= ${notFinite};
      Slots.setDouble(results, row, r);
    }
    return flags < 0;
  }
}
