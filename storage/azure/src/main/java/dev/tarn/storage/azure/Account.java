package dev.tarn.storage.azure;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The storage account behind the host in a URL.
 *
 * @param blobHost the host of the account's Blob API
 */
record Account(String name, String blobHost) {
  private static final Pattern STORAGE =
      Pattern.compile(
          "([a-z0-9]+)\\.(?:dfs|blob)\\.core\\.(?:windows\\.net|chinacloudapi\\.cn|usgovcloudapi\\.net)");

  /**
   * OneLake's global host, that of a region, or that of a workspace's private link. Each kind has a
   * host for the DFS API and one for the Blob API, and the first two also have one for both.
   */
  private static final Pattern ONE_LAKE =
      Pattern.compile(
          "(?:(?:(?:[a-z0-9-]+-)?onelake|[0-9a-f]{32}\\.z[0-9a-f]{2})\\.(?:dfs|blob)"
              + "|(?:[a-z0-9-]+-)?api\\.onelake)\\.fabric\\.microsoft\\.com");

  /**
   * The account at a host, or empty if the host is not Azure's, so that credentials are never sent
   * there.
   */
  static Optional<Account> at(String host) {
    String blobHost = host.replace(".dfs.", ".blob.");
    Matcher storage = STORAGE.matcher(host);
    if (storage.matches()) {
      return Optional.of(new Account(storage.group(1), blobHost));
    }
    return ONE_LAKE.matcher(host).matches()
        ? Optional.of(new Account("onelake", blobHost))
        : Optional.empty();
  }
}
