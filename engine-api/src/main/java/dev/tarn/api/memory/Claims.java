package dev.tarn.api.memory;

import java.util.HashSet;
import java.util.Set;

/**
 * Decides how large the operators that can spill may grow. Each may claim two thirds of what the
 * others leave, so there is always room for the next one, and an eighth of the limit is kept for
 * buffers. Its pool guards it.
 */
final class Claims {
  private static final long LEAST_STEP = 256 << 10;
  private static final long LARGEST_FLOOR = 8 << 20;

  private final Set<Allocator> claimants = new HashSet<>();

  /** It has a floor, since spilling in tinier pieces would cost more memory than it saves. */
  long allowance(Allocator account, long limit, long used) {
    long others = used - account.used();
    for (Allocator other : claimants) {
      others += other == account ? 0 : Math.max(0, other.claimed - other.used());
    }
    return Math.max((limit - (limit / 8) - others) / 3 * 2, Math.min(limit / 32, LARGEST_FLOOR));
  }

  /** Grants a little more than is asked, so that a growing operator seldom takes the lock. */
  boolean claim(Allocator account, long bytes, long allowance) {
    if (bytes > allowance) {
      return false;
    }
    account.claimed = Math.min(allowance, bytes + Math.max(bytes / 8, LEAST_STEP));
    claimants.add(account);
    return true;
  }

  void drop(Allocator account) {
    account.claimed = 0;
    claimants.remove(account);
  }
}
