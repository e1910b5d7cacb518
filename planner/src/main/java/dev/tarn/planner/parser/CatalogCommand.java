package dev.tarn.planner.parser;

import java.util.List;
import java.util.Map;

/**
 * A statement about attached catalogs or storage locations. Options have their names in lower case.
 */
public sealed interface CatalogCommand {
  record Attach(
      String name, String source, Map<String, String> options, Statement.OnConflict onConflict)
      implements CatalogCommand {
    @Override
    public String toString() {
      return "ATTACH " + name;
    }
  }

  record Detach(String name, boolean ifExists) implements CatalogCommand {}

  record Use(List<String> name) implements CatalogCommand {}

  record CreateSchema(List<String> name, boolean ifNotExists) implements CatalogCommand {}

  record DropSchema(List<String> name, boolean ifExists) implements CatalogCommand {}

  record CreateLocation(
      String name, String url, Map<String, String> options, Statement.OnConflict onConflict)
      implements CatalogCommand {
    @Override
    public String toString() {
      return "CREATE STORAGE LOCATION " + name;
    }
  }

  record DropLocation(String name, boolean ifExists) implements CatalogCommand {}
}
