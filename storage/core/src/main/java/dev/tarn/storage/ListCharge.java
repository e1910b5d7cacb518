package dev.tarn.storage;

import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.EngineMemory;
import dev.tarn.runtime.memory.HeapCharge;

/**
 * Counts a list of files against the heap while it is made, so that one which is too long fails the
 * statement. It is also where the making heeds an interrupt. Any thread may call it.
 */
public final class ListCharge implements AutoCloseable {
  private final Allocator memory;
  private final HeapCharge charge;

  public ListCharge(EngineMemory pool, String location) {
    memory = pool.newAllocator("The list of the files of '" + Urls.shown(location) + "'");
    charge = new HeapCharge(memory);
  }

  public synchronized void add(long more) {
    TarnException.throwIfInterrupted();
    charge.add(more);
  }

  @Override
  public void close() {
    memory.close();
  }
}
