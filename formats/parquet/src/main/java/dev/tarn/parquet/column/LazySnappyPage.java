package dev.tarn.parquet.column;

import dev.tarn.api.TarnException;
import dev.tarn.compression.SnappyStream;
import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.runtime.Inlining;
import java.lang.foreign.MemorySegment;

/**
 * A large Snappy page that is read and decompressed step by step, as its values are needed. A point
 * look-up can then skip the rest, and a scan decodes each piece while it is still in the CPU cache.
 */
final class LazySnappyPage implements ByteCursor.Source {
  /** The compressed bytes of one step. */
  static final int PIECE = 128 << 10;

  private final ReadContext context;
  private final SnappyStream stream;
  private final long size;
  private final long end;
  private long position;

  LazySnappyPage(ReadContext context, long position, int stored, MemorySegment target) {
    this.context = context;
    this.position = position;
    end = position + stored;
    size = target.byteSize();
    stream = new SnappyStream(target);
  }

  @Override
  public int fill(int wanted) {
    long start = System.nanoTime();
    while (position < end && (stream.produced() < wanted || stream.produced() == size)) {
      Inlining.runApart(this::step);
    }
    context.workspace().loadNanos += System.nanoTime() - start;
    return (int) stream.produced();
  }

  private void step() {
    boolean last = end - position <= PIECE + PIECE / 2;
    long length = last ? end - position : PIECE;
    MemorySegment piece = context.workspace().compressed(2 * PIECE).asSlice(0, length);
    context.file().read(position, length, piece);
    try {
      position += stream.feed(piece, last);
    } catch (TarnException e) {
      throw PageLoader.undecodable(e);
    }
  }
}
