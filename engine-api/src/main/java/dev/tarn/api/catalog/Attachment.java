package dev.tarn.api.catalog;

import dev.tarn.api.memory.EngineMemory;
import dev.tarn.api.table.Services;
import java.util.Map;

/**
 * A request to attach a catalog.
 *
 * @param name what queries call the catalog
 * @param source the text after ATTACH, or an application's object, which the application closes
 *     itself
 * @param options all options except TYPE, by their names in lower case
 */
public record Attachment(
    String name,
    Object source,
    Map<String, String> options,
    EngineMemory memory,
    Services services) {
  /** Returns only the name, because the source and the options may hold secrets. */
  @Override
  public String toString() {
    return "ATTACH " + name;
  }
}
