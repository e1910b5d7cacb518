package dev.tarn.exec.hash;

import dev.tarn.api.column.Views;
import dev.tarn.exec.spill.BlockFile;
import dev.tarn.exec.spill.BlockList;
import dev.tarn.runtime.memory.MemoryAccount;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * One thread's {@link PartitionedBlock}s in a temporary file. A block of the file has rows of one
 * partition as they are in memory, and then the long strings of their keys.
 */
public final class SpilledGroups {
  private static final int MAX_BLOCK_BYTES = 64 << 10;

  private final RowLayout layout;
  private final int stride;
  private final int blockRows;
  private final BlockFile file;
  private final BlockList[] partitions = new BlockList[PartitionedBlock.PARTITIONS];

  /** The file is deleted when {@code memory} is closed. */
  public SpilledGroups(RowLayout layout, int stateWords, int batchSize, MemoryAccount memory) {
    this.layout = layout;
    stride = layout.words() + stateWords;
    blockRows = Math.clamp(MAX_BLOCK_BYTES / (stride * Long.BYTES), 1, batchSize);
    file = new BlockFile(memory);
    Arrays.setAll(partitions, _ -> new BlockList(file));
  }

  /** Adds blocks whose keys refer to {@code strings}. Within a partition they keep their order. */
  public void write(
      List<PartitionedBlock> blocks, MemorySegment[] strings, Runnable checkCancelled) {
    for (int partition = 0; partition < partitions.length; partition++) {
      checkCancelled.run();
      int count = 0;
      for (PartitionedBlock block : blocks) {
        int end = block.start(partition + 1);
        for (int first = block.start(partition); first < end; ) {
          int more = Math.min(end - first, blockRows - count);
          copy(block.rows().memory(), block.rows().bytes(first), block.rows().bytes(more));
          first += more;
          count += more;
          if (count == blockRows) {
            endBlock(partition, count, strings);
            count = 0;
          }
        }
      }
      if (count > 0) {
        endBlock(partition, count, strings);
      }
    }
    file.flush();
  }

  public long bytes(int partition) {
    return partitions[partition].bytes();
  }

  private void endBlock(int partition, int count, MemorySegment[] strings) {
    for (int word : layout.viewWords) {
      long total = 0;
      Rows rows = new Rows(file.reserve(0).asSlice(file.blockStart()), stride);
      for (int row = 0; row < count; row++) {
        total += (int) rows.get(row, word) > Views.MAX_INLINE ? (int) rows.get(row, word) : 0;
      }
      rows = new Rows(file.reserve(total).asSlice(file.blockStart()), stride);
      appendStrings(rows, count, word, strings, file.position() - file.blockStart());
      file.advance(total);
    }
    file.endBlock(partitions[partition], count);
  }

  private static void appendStrings(
      Rows rows, int count, int word, MemorySegment[] strings, long start) {
    long at = start;
    for (int row = 0; row < count; row++) {
      int length = (int) rows.get(row, word);
      if (length > Views.MAX_INLINE) {
        long reference = rows.get(row, word + 1);
        MemorySegment.copy(
            strings[(int) reference], StateHeap.offset(reference), rows.memory(), at, length);
        rows.set(row, word + 1, Views.reference(0, at));
        at += length;
      }
    }
  }

  private void copy(MemorySegment source, long from, long bytes) {
    MemorySegment.copy(source, from, file.reserve(bytes), file.position(), bytes);
    file.advance(bytes);
  }

  /** Reads spilled groups back, for one thread. */
  public static final class Reader {
    private final MemoryAccount memory;
    private final StateHeap.Writer strings;
    private MemorySegment buffer = MemorySegment.NULL;

    /** The strings of the keys that it reads are copied to {@code strings}. */
    public Reader(StateHeap strings, MemoryAccount memory) {
      this.memory = memory;
      this.strings = strings.newWriter();
    }

    /**
     * Passes the rows of a partition to a consumer, block by block and with their count. The hashes
     * are divided into {@code shares} subsets, and only the rows in subset {@code share} are
     * passed.
     */
    public void read(
        SpilledGroups groups, int partition, int share, int shares, ObjIntConsumer<Rows> consumer) {
      BlockList list = groups.partitions[partition];
      for (int block = 0; block < list.blockCount(); block++) {
        buffer = list.read(block, buffer, memory);
        Rows rows = new Rows(buffer, groups.stride);
        int count = shares == 1 ? list.size(block) : keep(rows, list.size(block), share, shares);
        EncodedRows.inHeap(groups.layout, rows, count, new MemorySegment[] {buffer})
            .copyStrings(rows, 0, count, strings);
        consumer.accept(rows, count);
      }
    }

    private static int keep(Rows rows, int count, int share, int shares) {
      int kept = 0;
      for (int row = 0; row < count; row++) {
        if (Math.unsignedMultiplyHigh(Hashing.ofWord(rows.get(row, 0)), shares) == share) {
          MemorySegment.copy(
              rows.memory(), rows.bytes(row), rows.memory(), rows.bytes(kept++), rows.bytes(1));
        }
      }
      return kept;
    }
  }
}
