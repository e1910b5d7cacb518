package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.StorageLocation;
import dev.tarn.api.TarnException;
import dev.tarn.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The storage of one table, with the credentials that its catalog granted, which it renews before
 * they expire.
 */
final class VendedStorage {
  private static final Duration LONGEST_MARGIN = Duration.ofMinutes(5);
  private static final Duration SHORTEST_USE = Duration.ofSeconds(1);

  private final Storage storage;
  private final List<VendedCredentials> first;
  private final Supplier<List<VendedCredentials>> source;
  private final Lock renewing = new ReentrantLock();
  private volatile List<VendedCredentials> grants;
  private volatile Instant due;

  VendedStorage(
      String table,
      Storage engine,
      List<VendedCredentials> grants,
      Supplier<List<VendedCredentials>> source) {
    this.source = source;
    this.grants = grants;
    first = grants;
    // The credentials that come with the table are used at once, unless they have already expired.
    due = due(grants, Duration.ZERO);
    storage = engine.overlay();
    for (int i = 0; i < grants.size(); i++) {
      int index = i;
      VendedCredentials grant = grants.get(i);
      storage
          .locations()
          .add(
              new StorageLocation(
                  table + " at " + grant.prefix(),
                  grant.prefix(),
                  grant.options(),
                  () -> current().get(index).credentials()),
              false);
    }
  }

  Storage storage() {
    return storage;
  }

  /** Switches to newer credentials, unless they cover different URL prefixes. */
  boolean renew(List<VendedCredentials> newer) {
    boolean same =
        newer.size() == first.size()
            && IntStream.range(0, newer.size())
                .allMatch(
                    i ->
                        newer.get(i).prefix().equals(first.get(i).prefix())
                            && newer.get(i).options().equals(first.get(i).options()));
    if (same) {
      grants = newer;
      due = due(newer, SHORTEST_USE);
    }
    return same;
  }

  private static Instant due(List<VendedCredentials> grants, Duration shortestUse) {
    Instant now = Instant.now();
    Instant expiry = Collections.min(grants.stream().map(VendedCredentials::expiry).toList());
    Duration margin =
        Collections.min(List.of(Duration.between(now, expiry).dividedBy(2).abs(), LONGEST_MARGIN));
    return Collections.max(List.of(expiry.minus(margin), now.plus(shortestUse)));
  }

  private List<VendedCredentials> current() {
    renewing.lock();
    try {
      if (!Instant.now().isBefore(due) && !renew(source.get())) {
        throw new TarnException(
            SqlState.ACCESS_DENIED,
            "The catalog no longer grants access to '" + first.getFirst().prefix() + "'");
      }
      return grants;
    } finally {
      renewing.unlock();
    }
  }
}
