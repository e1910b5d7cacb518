package dev.tarn.exec.aggregate.state;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.exec.hash.EncodedRows;
import dev.tarn.exec.hash.RowEncoder;
import dev.tarn.exec.hash.RowLayout;
import dev.tarn.exec.hash.Rows;
import dev.tarn.exec.hash.StateHeap;
import java.lang.foreign.MemorySegment;

/**
 * Keeps all rows of a group, in order, as a tree of nodes in the state heap.
 *
 * <p>A sequence of rows is given by a node and a row count. Every node starts with a reference to
 * the sequence of the earlier rows. In a leaf, the remaining rows follow. In a concatenation node,
 * a reference to the node of the later rows follows. Only the unused end of a leaf is ever changed,
 * so combining two states takes just one new concatenation node.
 */
final class Collect implements Fold {
  static final int WORDS = 4;

  /** The words of a state: its sequence, and the unused end of its last leaf. */
  private static final int SIZE = 0;

  private static final int NODE = 1;
  private static final int CURSOR = 2;
  private static final int FREE_ROWS = 3;

  /** The byte offsets within a node. A concatenation node is marked by a negated earlier size. */
  private static final int EARLIER_SIZE = 0;

  private static final int EARLIER_NODE = 8;
  private static final int REST = 16;

  private static final int LARGEST_LEAF_BYTES = 1 << 15;

  private final StateHeap.Writer heap;
  private final RowEncoder encoder;
  private final int rowBytes;

  Collect(RowLayout layout, AggregateWorkspace workspace) {
    heap = workspace.heap();
    encoder = new RowEncoder(layout, workspace.memory());
    rowBytes = layout.words() * Long.BYTES;
  }

  static long size(States states, int state) {
    return states.get(state, SIZE);
  }

  /** Copies a state's rows to {@code target}, from its row {@code at}. */
  static void copy(States states, int state, MemorySegment[] heap, Rows target, long at) {
    copy(states.get(state, NODE), size(states, state), heap, target, at);
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    EncodedRows encoded = encoder.encodeValues(arguments, count);
    Rows rows = encoded.rows();
    encoded.copyStrings(rows, 0, count, heap);
    int row = 0;
    while ((row = append(states, groups, rows, row, count, heap.buffers())) < count) {
      addLeaf(states, groups[row]);
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < count; i++) {
      long more = size(source, from[i]);
      if (more > 0) {
        long node = source.get(from[i], NODE);
        long size = size(target, to[i]);
        target.set(
            to[i], NODE, size == 0 ? node : concatenation(size, target.get(to[i], NODE), node));
        target.set(to[i], SIZE, size + more);
        target.set(to[i], FREE_ROWS, 0);
      }
    }
  }

  /** Appends rows until one finds no room, and returns that row. */
  private static int append(
      States states, int[] groups, Rows rows, int first, int count, MemorySegment[] heap) {
    for (int row = first; row < count; row++) {
      int state = groups[row];
      long freeRows = states.get(state, FREE_ROWS);
      if (freeRows == 0) {
        return row;
      }
      long cursor = states.get(state, CURSOR);
      MemorySegment leaf = heap[(int) cursor];
      if (rows.stride() == 1) {
        leaf.set(Slots.LONG, StateHeap.offset(cursor), rows.get(row, 0));
      } else {
        MemorySegment.copy(
            rows.memory(), rows.bytes(row), leaf, StateHeap.offset(cursor), rows.bytes(1));
      }
      states.set(state, CURSOR, StateHeap.advance(cursor, rows.bytes(1)));
      states.set(state, FREE_ROWS, freeRows - 1);
      states.add(state, SIZE, 1);
    }
    return count;
  }

  private void addLeaf(States states, int state) {
    long size = size(states, state);
    long freeRows = Math.max(1, Math.min(size, LARGEST_LEAF_BYTES / rowBytes));
    long leaf = node(size, states.get(state, NODE), freeRows * rowBytes);
    states.set(state, NODE, leaf);
    states.set(state, CURSOR, StateHeap.advance(leaf, REST));
    states.set(state, FREE_ROWS, freeRows);
  }

  private long concatenation(long earlierSize, long earlier, long later) {
    long concatenation = node(-earlierSize, earlier, Long.BYTES);
    heap.buffer(concatenation).set(Slots.LONG, StateHeap.offset(concatenation) + REST, later);
    return concatenation;
  }

  private long node(long earlierSize, long earlier, long restBytes) {
    long node = heap.allocate(REST + restBytes);
    MemorySegment buffer = heap.buffer(node);
    buffer.set(Slots.LONG, StateHeap.offset(node) + EARLIER_SIZE, earlierSize);
    buffer.set(Slots.LONG, StateHeap.offset(node) + EARLIER_NODE, earlier);
    return node;
  }

  /** Recurses only into the shorter side of a concatenation node, so the depth is logarithmic. */
  private static void copy(long first, long rows, MemorySegment[] heap, Rows target, long start) {
    long node = first;
    long size = rows;
    long at = start;
    while (size > 0) {
      TarnException.throwIfInterrupted();
      MemorySegment buffer = heap[(int) node];
      long offset = StateHeap.offset(node);
      long signedSize = buffer.get(Slots.LONG, offset + EARLIER_SIZE);
      long earlierSize = Math.abs(signedSize);
      long laterSize = size - earlierSize;
      node = buffer.get(Slots.LONG, offset + EARLIER_NODE);
      size = earlierSize;
      if (signedSize >= 0) {
        long to = target.bytes(at + earlierSize);
        MemorySegment.copy(buffer, offset + REST, target.memory(), to, target.bytes(laterSize));
      } else if (laterSize <= earlierSize) {
        copy(buffer.get(Slots.LONG, offset + REST), laterSize, heap, target, at + earlierSize);
      } else {
        copy(node, earlierSize, heap, target, at);
        node = buffer.get(Slots.LONG, offset + REST);
        size = laterSize;
        at += earlierSize;
      }
    }
  }
}
