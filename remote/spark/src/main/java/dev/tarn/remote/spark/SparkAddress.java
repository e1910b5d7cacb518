package dev.tarn.remote.spark;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Spark Connect URL: {@code sc://host:port/;name=value;...}.
 *
 * @param headers what each request carries, with the token if there is one
 */
record SparkAddress(
    String host, int port, boolean secure, String user, Map<String, String> headers) {
  private static final int DEFAULT_PORT = 15_002;
  private static final int LAST_PORT = 65_535;
  private static final Pattern URL =
      Pattern.compile("sc://([\\w.-]+|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?/?(;.*)?");
  private static final Pattern PARAMETER = Pattern.compile("([\\w.-]+)=([!-~]*)");

  static SparkAddress parse(String url) {
    Matcher parts = URL.matcher(url);
    int port =
        !parts.matches()
            ? 0
            : parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
    if (port < 1 || port > LAST_PORT) {
      throw invalid();
    }
    Map<String, String> headers = new HashMap<>();
    for (String parameter : Objects.requireNonNullElse(parts.group(3), "").split(";", -1)) {
      Matcher pair = PARAMETER.matcher(parameter);
      if (pair.matches()) {
        headers.put(pair.group(1).toLowerCase(Locale.ROOT), decode(pair.group(2)));
      } else if (!parameter.isEmpty()) {
        throw invalid();
      }
    }
    String host = parts.group(1).replaceAll("[\\[\\]]", "");
    String token = headers.remove("token");
    // As with Spark's own clients, a token leaves this machine only encrypted.
    boolean secure =
        Boolean.parseBoolean(headers.remove("use_ssl"))
            || (token != null && !Set.of("localhost", "127.0.0.1", "::1").contains(host));
    String user = Objects.requireNonNullElse(headers.remove("user_id"), "tarn");
    if (token != null) {
      headers.put("authorization", "Bearer " + token);
    }
    return new SparkAddress(host, port, secure, user, headers);
  }

  private static String decode(String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw invalid();
    }
  }

  /** The text may hold a token, so it is not quoted. */
  private static TarnException invalid() {
    return new TarnException(
        SqlState.INVALID_PARAMETER_VALUE,
        "The executor 'spark' needs spark_connect_url to be set to sc://host:port, which /;name=value parameters may follow");
  }

  @Override
  public String toString() {
    return "sc://" + host + ":" + port;
  }
}
