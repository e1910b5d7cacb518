package dev.tarn.engine;

import dev.tarn.engine.catalog.CatalogViews;
import dev.tarn.engine.catalog.SchemaName;
import dev.tarn.engine.catalog.StatementCatalog;
import dev.tarn.planner.parser.Statement;
import dev.tarn.storage.Locations;
import dev.tarn.storage.Urls;
import java.util.List;
import java.util.stream.Stream;

/** What SHOW lists of the catalogs and the storage locations. */
record Listings(StatementCatalog catalog, Locations locations) {
  static List<String> columns(Statement.Listing listing) {
    return switch (listing) {
      case TABLES -> List.of("name");
      case ALL_TABLES -> List.of("catalog", "schema", "name");
      case SCHEMAS -> List.of("catalog", "schema");
      case CATALOGS -> List.of("name", "type");
      case LOCATIONS -> List.of("name", "url");
    };
  }

  List<List<String>> rows(Statement.Show show) {
    Stream<List<String>> rows =
        switch (show.listing()) {
          case TABLES -> tables(show.within()).map(List::of);
          case ALL_TABLES ->
              catalog.schemas(_ -> true).stream()
                  .flatMap(
                      schema ->
                          catalog.visibleTables(schema).stream()
                              .map(table -> List.of(schema.catalog(), schema.schema(), table)));
          case SCHEMAS ->
              schemas(show.within()).map(schema -> List.of(schema.catalog(), schema.schema()));
          case CATALOGS ->
              Stream.concat(
                  Stream.of(List.of(SchemaName.MEMORY.catalog(), "memory")),
                  catalog.views().types().entrySet().stream()
                      .map(type -> List.of(type.getKey(), type.getValue())));
          case LOCATIONS ->
              locations.list().stream()
                  .map(location -> List.of(location.name(), Urls.shown(location.url())));
        };
    return rows.toList();
  }

  /** The tables of a whole catalog are listed with their schemas. */
  private Stream<String> tables(List<String> within) {
    if (within.isEmpty()) {
      return Stream.concat(catalog.tables(catalog.home()).stream(), catalog.names().stream())
          .distinct();
    }
    SchemaName found = schema(within);
    if (within.size() == 1
        && found.catalog().equalsIgnoreCase(within.getFirst())
        && !found.equals(SchemaName.MEMORY)) {
      return schemas(within)
          .flatMap(
              schema ->
                  catalog.visibleTables(schema).stream()
                      .map(table -> schema.schema() + "." + table));
    }
    return catalog.tables(found).stream();
  }

  private Stream<SchemaName> schemas(List<String> within) {
    return catalog
        .schemas(within.isEmpty() ? _ -> true : schema(within).catalog()::equals)
        .stream();
  }

  private SchemaName schema(List<String> name) {
    return catalog
        .views()
        .schema(name, catalog.home())
        .orElseThrow(() -> CatalogViews.noSchema(String.join(".", name)));
  }
}
