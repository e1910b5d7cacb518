package dev.tarn.remote.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Field;
import dev.tarn.remote.split.RemoteScan;
import dev.tarn.runtime.StandaloneScanContext;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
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
        RemoteScan feed =
            new RemoteScan(sender, List.<Field>of(), new StandaloneScanContext(memory, 1))) {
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
}
