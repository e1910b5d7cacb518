package dev.tarn.remote.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import dev.tarn.remote.split.RemoteScan;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class RemoteScanTest {
  @Test
  void noChunkIsReceivedBesideAHugeOne() {
    AtomicInteger unread = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    RemoteScan.Sender sender =
        new RemoteScan.Sender() {
          @Override
          public void send(Predicate<RemoteScan.Chunk> receiver) {
            for (int i = 0; i < 200; i++) {
              most.accumulateAndGet(unread.incrementAndGet(), Math::max);
              boolean _ = receiver.test(new Huge(unread));
            }
          }

          @Override
          public void cancel() {}

          @Override
          public void abort() {}
        };
    try (Allocator memory = new MemoryPool(1 << 20, true).newAllocator("The test");
        RemoteScan feed = new RemoteScan(sender, List.<Field>of(), new Context(memory))) {
      feed.open(0);
      assertThat(feed.next()).isNull();
    }
    assertThat(unread).hasValue(0);
    assertThat(most).hasValue(1);
  }

  private record Huge(AtomicInteger unread) implements RemoteScan.Chunk {
    @Override
    public int appendTo(List<ColumnBuilder> columns, int most) {
      unread.decrementAndGet();
      return 0;
    }

    @Override
    public boolean isHuge() {
      return true;
    }
  }

  private record Context(Allocator memory) implements ScanContext {
    @Override
    public int batchSize() {
      return 1;
    }

    @Override
    public int threads() {
      return 1;
    }

    @Override
    public void count(String figure, long amount) {}

    @Override
    public void checkCancelled() {}

    @Override
    public UnaryOperator<Column> cast(Type from, Type to, Allocator memory) {
      throw new UnsupportedOperationException();
    }
  }
}
