package dev.tarn.engine;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.StorageLocation;
import dev.tarn.api.TarnException;
import dev.tarn.engine.catalog.CatalogViews;
import dev.tarn.engine.catalog.SchemaName;
import dev.tarn.planner.parser.CatalogCommand;
import dev.tarn.planner.parser.Statement.OnConflict;
import dev.tarn.storage.Locations;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;

/** The statements about attached catalogs and storage locations. */
record CatalogChanges(Run run) {
  /** Runs on a planner's thread, so that a cancelled statement does not wait for a server. */
  Result perform(CatalogCommand command) {
    run.plan(Executors.callable(() -> apply(command)));
    return TarnResult.ofCount(run, 0);
  }

  private void apply(CatalogCommand command) {
    TarnEngine engine = run.session.engine;
    Locations locations = engine.storage.locations();
    switch (command) {
      case CatalogCommand.Attach attach -> {
        engine.guard.checkMayConnect("ATTACH");
        engine.attachments.attach(
            attach.name(), attach.source(), attach.options(), attach.onConflict());
      }
      case CatalogCommand.Detach(String name, boolean ifExists) -> {
        engine.guard.checkMayConnect("DETACH");
        engine.attachments.detach(name, ifExists);
        if (run.catalog.home().catalog().equalsIgnoreCase(name)) {
          run.session.use(SchemaName.MEMORY);
        }
      }
      case CatalogCommand.Use(List<String> name) ->
          run.session.use(schema(name).orElseThrow(() -> noSchema(name)));
      case CatalogCommand.CreateSchema(List<String> name, boolean ifNotExists) ->
          createSchema(name, ifNotExists);
      case CatalogCommand.DropSchema(List<String> name, boolean ifExists) ->
          dropSchema(name, ifExists);
      case CatalogCommand.CreateLocation create -> {
        engine.guard.checkMayConnect("CREATE STORAGE LOCATION");
        if (create.onConflict() != OnConflict.IGNORE || !locations.has(create.name())) {
          locations.add(
              new StorageLocation(create.name(), create.url(), create.options()),
              create.onConflict() == OnConflict.REPLACE);
        }
      }
      case CatalogCommand.DropLocation(String name, boolean ifExists) -> {
        engine.guard.checkMayConnect("DROP STORAGE LOCATION");
        if (!ifExists || locations.has(name)) {
          locations.remove(name);
        }
      }
    }
  }

  private void createSchema(List<String> name, boolean ifNotExists) {
    run.session.engine.storage.restrictions().checkChange("create a schema");
    if (schema(name).isEmpty()) {
      SchemaName created = run.catalog.views().newSchema(name, run.catalog.home());
      run.catalog.views().view(created.catalog()).createSchema(created.schema());
    } else if (!ifNotExists) {
      throw new TarnException(
          SqlState.DUPLICATE_OBJECT,
          "The schema \"" + String.join(".", name) + "\" exists already");
    }
  }

  private void dropSchema(List<String> name, boolean ifExists) {
    run.session.engine.storage.restrictions().checkChange("drop a schema");
    boolean isCatalog =
        name.size() == 1
            && run.catalog.views().types().keySet().stream()
                .anyMatch(name.getFirst()::equalsIgnoreCase);
    Optional<SchemaName> found = isCatalog ? Optional.empty() : schema(name);
    if (found.filter(SchemaName.MEMORY::equals).isPresent()) {
      throw TarnException.unsupported("DROP SCHEMA outside an attached catalog");
    } else if (found.isPresent()) {
      run.catalog.views().view(found.get().catalog()).dropSchema(found.get().schema());
    } else if (!ifExists) {
      throw noSchema(name);
    }
  }

  private Optional<SchemaName> schema(List<String> name) {
    return run.catalog.views().schema(name, run.catalog.home());
  }

  private static TarnException noSchema(List<String> name) {
    return CatalogViews.noSchema(String.join(".", name));
  }
}
