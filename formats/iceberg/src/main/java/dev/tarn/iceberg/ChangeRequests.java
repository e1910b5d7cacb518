package dev.tarn.iceberg;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Set;

/**
 * What became of the HTTP requests that {@link CatalogClient} sent for one change to a catalog.
 * Iceberg's library stands between the caller and the client, and passes on only the last answer,
 * so the client reports each attempt here.
 */
final class ChangeRequests {
  private static final ScopedValue<ChangeRequests> CURRENT = ScopedValue.newInstance();

  /** A gateway may answer with one of these when it stops waiting for the server behind it. */
  private static final Set<Integer> GATEWAY_TIMEOUTS = Set.of(408, 499);

  private boolean observed;

  /** The requests that were sent, less those that are known to have had no effect. */
  private int inDoubt;

  /** Runs a call that makes a change, and records the requests that this thread sends for it. */
  void during(Runnable call) {
    ScopedValue.where(CURRENT, this).run(call);
  }

  /** The record of the change that this thread is making. Without one, nobody reads the result. */
  static ChangeRequests current() {
    return CURRENT.orElse(new ChangeRequests());
  }

  /** Notes that Tarn's client handles the change, even if it then fails to sign in. */
  void begin() {
    observed = true;
  }

  void sending() {
    inDoubt++;
  }

  /** Notes an answer. A redirect that is not followed is a refusal too. */
  void answered(int status) {
    if (status >= 300 && status < 500 && !GATEWAY_TIMEOUTS.contains(status)) {
      inDoubt--;
    }
  }

  void failed(IOException failure) {
    if (failure instanceof ConnectException || failure instanceof UnknownHostException) {
      inDoubt--;
    }
  }

  /** Whether anything is known. An application's own catalog has another client. */
  boolean isObserved() {
    return observed;
  }

  /** Whether a request may have reached the catalog without being refused. */
  boolean mayTakeEffect() {
    return inDoubt > 0;
  }
}
