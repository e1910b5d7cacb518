<#--
  Each comparison gives, for the row's slots, 0 if the left is less, 1 if equal and 2 if greater:
  the bit of a ComparisonOperator's mask that says whether the row passes. Tests of equality give 1 or 2.
-->
<#assign
  longs = {"a": "Slots.getLong(VALUES, ROW)"}
  doubles = {"a": "Selections.orderKey(Slots.getDouble(VALUES, ROW))"}
  pairs = {"aLow": "Slots.low(VALUES, ROW)", "aHigh": "Slots.high(VALUES, ROW)"}
  orderWords = "1 + less(b, a) - less(a, b)"
  views = "aLow, aHigh, left.buffers(), bLow, bHigh, right.buffers()"
  comparisons = [
    {"name": "orderLongs", "slot": longs, "shapes": [false], "bit": orderWords},
    {"name": "orderDoubles", "slot": doubles, "shapes": [false], "bit": orderWords},
    {"name": "orderInt128s", "slot": pairs, "shapes": [false, true],
     "bit": "1 + Integer.signum(2 * (less(bHigh, aHigh) - less(aHigh, bHigh))"
         + " + less(bLow ^ Long.MIN_VALUE, aLow ^ Long.MIN_VALUE)"
         + " - less(aLow ^ Long.MIN_VALUE, bLow ^ Long.MIN_VALUE))"},
    {"name": "orderViews", "slot": pairs, "shapes": [false, true],
     "bit": "1 + Integer.signum(Views.compare(${views}))"},
    {"name": "equalViews", "slot": pairs, "shapes": [false, true],
     "bit": "Views.equal(${views}) ? 1 : 2"},
    {"name": "equalPairs", "slot": pairs, "shapes": [true],
     "bit": "2 - isZero((aLow ^ bLow) | (aHigh ^ bHigh))"}
  ]>
<#macro load slot name values row>
  <#list slot as variable, read>
      long ${name}${variable[1..]} = ${read?replace("VALUES", values)?replace("ROW", row)};
  </#list>
</#macro>
package dev.tarn.exec.kernel.compare;

import static dev.tarn.exec.kernel.Selections.isZero;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.exec.kernel.Selections;
import java.lang.foreign.MemorySegment;

/** Selects rows by comparing slots, those of NULLs too. Generated from a template. */
public final class SelectLoops {
  private SelectLoops() {}
<#list {"long": longs, "double": doubles} as kind, slot>

  /** The rows whose key is at most {@code span} above {@code start}, as unsigned numbers. */
  public static int ${kind}Range(MemorySegment values, long start, long span, int size, int[] selected) {
    // The test needs a width below 2^63. Of a wider range, it finds the rows outside.
    int inverted = (int) (span >>> 63);
    long origin = inverted == 0 ? start : start + span + 1;
    long width = inverted == 0 ? span + 1 : ~span;
    int count = 0;
    for (int row = 0; row < size; row++) {
      <@load slot "key" "values" "row"/>
      long distance = key - origin;
      selected[count] = row;
      count += (int) ((~distance & (distance - width)) >>> 63) ^ inverted;
    }
    return count;
  }
</#list>
<#list comparisons as comparison>
<#list comparison.shapes as constant>

  public static int ${comparison.name}${constant?then("ByConstant", "")}(Column left, Column right, int mask, int[] selected) {
    MemorySegment leftValues = left.values();
    MemorySegment rightValues = right.values();
    <#if constant><@load comparison.slot "b" "rightValues" "0"/></#if>
    int size = left.size();
    int count = 0;
    for (int row = 0; row < size; row++) {
      <@load comparison.slot "a" "leftValues" "row"/>
      <#if !constant><@load comparison.slot "b" "rightValues" "row"/></#if>
      selected[count] = row;
      count += (mask >>> (${comparison.bit})) & 1;
    }
    return count;
  }
</#list>
</#list>

  /** The rows of a flat boolean column that hold {@code wanted}. */
  public static int booleans(Column flags, boolean wanted, int[] selected) {
    int count = longRange(flags.values(), wanted ? 1 : 0, 0, flags.size(), selected);
    return Selections.keepValid(flags.validity(), selected, count);
  }

  /** 1 if {@code left < right} and otherwise 0, with no branch. */
  private static int less(long left, long right) {
    long difference = left - right;
    return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >>> 63);
  }
}
