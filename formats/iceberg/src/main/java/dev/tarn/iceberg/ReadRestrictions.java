package dev.tarn.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalogProperties;

/**
 * The two ways in which a REST catalog keeps rows or columns from a user: filters and masks that
 * the reader must apply, and scans that only the server may plan. Tarn implements neither, and so
 * must not read such a table.
 */
final class ReadRestrictions {
  private static final String FIELD = "read-restrictions";

  private ReadRestrictions() {}

  /**
   * Notes in a table's {@code config} that the catalog's answer has restrictions. The library drops
   * their field, but passes the config on to the table's FileIO.
   */
  static ObjectNode marked(ObjectNode answer) {
    JsonNode restrictions = answer.path(FIELD);
    if (restrictions.isObject()
        ? !restrictions.valueStream().allMatch(ReadRestrictions::allowsAll)
        : !allowsAll(restrictions)) {
      answer.withObjectProperty("config").put(FIELD, "true");
    }
    return answer;
  }

  /** Whether a restriction is absent, an empty list, or the filter that is always true. */
  private static boolean allowsAll(JsonNode restriction) {
    return restriction.isMissingNode()
        || restriction.isNull()
        || (restriction.isContainerNode() && restriction.isEmpty())
        || restriction.booleanValue()
        || restriction.path("type").asText().equals("true");
  }

  /** Refuses a table, given the config that came with it. */
  static void check(String table, Map<String, String> config) {
    if (config.containsKey(FIELD)) {
      throw refusal(table, "sets read-restrictions on it, and Tarn cannot apply them");
    }
    String planner = config.getOrDefault(RESTCatalogProperties.SCAN_PLANNING_MODE, "client");
    if (!planner.equalsIgnoreCase("client")) {
      throw refusal(
          table, "requires server-side scan planning (scan-planning-mode), which Tarn cannot use");
    }
  }

  private static TarnException refusal(String table, String reason) {
    return new TarnException(
        SqlState.NOT_SUPPORTED, "Cannot open the table " + table + ": its catalog " + reason);
  }
}
