package dev.tarn.parquet.encoding;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link BitPacking#unpack} with the Vector API. One load holds a group of eight values. A shuffle
 * moves each value's bytes into a lane of its own, and a shift and a mask trim it.
 */
final class VectorBitPacking {
  /** The widest values of which a group fits one load. */
  static final int MAX_WIDTH = 16;

  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_128;
  private static final int LANES = 4;

  /**
   * For each bit width and each value of a group, SOURCES has the indexes of the four bytes that
   * contain the value, and SHIFTS has the position of its first bit.
   */
  private static final byte[] SOURCES =
      new byte[(MAX_WIDTH + 1) * BitPacking.GROUP * Integer.BYTES];

  private static final int[] SHIFTS = new int[(MAX_WIDTH + 1) * BitPacking.GROUP];

  static {
    for (int i = 0; i < SHIFTS.length; i++) {
      int bit = (i / BitPacking.GROUP) * (i % BitPacking.GROUP);
      SHIFTS[i] = bit % Byte.SIZE;
      for (int b = 0; b < Integer.BYTES; b++) {
        SOURCES[i * Integer.BYTES + b] = (byte) Math.min(bit / Byte.SIZE + b, BYTES.length() - 1);
      }
    }
  }

  private VectorBitPacking() {}

  static void unpack(MemorySegment data, long offset, int width, int[] target, int at, int groups) {
    int table = width * BitPacking.GROUP;
    ByteVector firstSources = ByteVector.fromArray(BYTES, SOURCES, table * Integer.BYTES);
    ByteVector lastSources = ByteVector.fromArray(BYTES, SOURCES, (table + LANES) * Integer.BYTES);
    IntVector firstShifts = IntVector.fromArray(INTS, SHIFTS, table);
    IntVector lastShifts = IntVector.fromArray(INTS, SHIFTS, table + LANES);
    int mask = (1 << width) - 1;
    for (int i = at; i < at + groups * BitPacking.GROUP; i += BitPacking.GROUP, offset += width) {
      ByteVector group = ByteVector.fromMemorySegment(BYTES, data, offset, ByteOrder.LITTLE_ENDIAN);
      firstSources
          .selectFrom(group)
          .reinterpretAsInts()
          .lanewise(VectorOperators.LSHR, firstShifts)
          .and(mask)
          .intoArray(target, i);
      lastSources
          .selectFrom(group)
          .reinterpretAsInts()
          .lanewise(VectorOperators.LSHR, lastShifts)
          .and(mask)
          .intoArray(target, i + LANES);
    }
  }
}
