package dev.tarn.engine;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.type.Field;
import dev.tarn.engine.catalog.AttachedName;
import dev.tarn.engine.catalog.MemoryTable;
import dev.tarn.engine.catalog.Relation;
import dev.tarn.engine.catalog.Relations;
import dev.tarn.engine.catalog.TableFunctions;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.binder.Catalog;
import dev.tarn.planner.parser.Statement;
import dev.tarn.planner.parser.Statement.ColumnDefinition;
import dev.tarn.planner.parser.Statement.OnConflict;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executors;

/** The statements that change something. Each takes effect whole, at its end, or not at all. */
record Changes(Run run, QueryCompiler compiler) {
  Result set(Statement.SetSetting set) {
    run.session.set(set.name(), set.value());
    return done(0);
  }

  Result createView(Statement.CreateView create) {
    String name = Relations.nameToCreate(create.name());
    if (relations().mayCreate(name, Statement.ObjectKind.VIEW, create.onConflict())) {
      checkDistinct(compiler.columns(create.query(), create.columnNames()));
      if (run.catalog.hasUsed(name)) {
        throw new TarnException(
            SqlState.INVALID_RECURSION, "The view \"" + name + "\" would refer to itself");
      }
      Catalog.View view =
          new Catalog.View(create.query(), create.columnNames(), run.catalog.home().toString());
      relations().create(new Relation.View(name, view), create.onConflict());
    }
    return done(0);
  }

  Result createTable(Statement.CreateTable create) {
    OptionalLong attached =
        new Creations(run, compiler, List.of())
            .createIfAttached(create.name(), create.columns(), null, create.onConflict());
    if (attached.isPresent()) {
      return done(attached.getAsLong());
    }
    checkDistinct(create.columns().stream().map(ColumnDefinition::field).toList());
    String name = Relations.nameToCreate(create.name());
    relations().create(new MemoryTable(name, create.columns(), pool()), create.onConflict());
    return done(0);
  }

  Result createTableAs(Statement.CreateTableAs create) {
    OptionalLong attached =
        new Creations(run, compiler, create.columnNames())
            .createIfAttached(create.name(), List.of(), create.query(), create.onConflict());
    if (attached.isPresent()) {
      return done(attached.getAsLong());
    }
    String name = Relations.nameToCreate(create.name());
    if (!mayCreateTable(name, create.onConflict())) {
      return done(0);
    }
    QueryPlan query = compiler.compile(create.query(), create.columnNames());
    checkDistinct(query.fields());
    List<ColumnDefinition> columns =
        query.fields().stream().map(field -> new ColumnDefinition(field, false)).toList();
    MemoryTable table = new MemoryTable(name, columns, pool());
    long rows = table.insert(run.start(query.operator(), false)::next);
    return done(relations().create(table, create.onConflict()) ? rows : 0);
  }

  Result registerTable(Statement.RegisterTable register) {
    String name = Relations.nameToCreate(register.name());
    if (mayCreateTable(name, register.onConflict())) {
      TableFunctions functions = run.session.engine.functions;
      String location =
          register.storage() == null
              ? register.location()
              : run.session
                  .engine
                  .storage
                  .locations()
                  .resolve(register.storage(), register.location());
      Catalog.External source =
          run.plan(
              () ->
                  run.catalog
                      .traffic()
                      .during(() -> functions.verify(register.format(), location)));
      relations().create(new Relation.External(name, source), register.onConflict());
    }
    return done(0);
  }

  Result drop(Statement.Drop drop) {
    Optional<AttachedName> attached =
        drop.kind() == Statement.ObjectKind.TABLE
            ? run.plan(() -> run.catalog.attached(drop.name()))
            : Optional.empty();
    if (attached.isPresent()) {
      AttachedName table = attached.get();
      run.session.engine.storage.restrictions().checkChange("drop " + table);
      run.plan(
          Executors.callable(
              () -> table.view().dropTable(table.schema(), table.table(), drop.purge())));
    } else if (drop.purge() && relations().find(drop.name()).isPresent()) {
      throw TarnException.unsupported("PURGE outside an attached catalog");
    } else {
      relations().drop(drop.name(), drop.kind(), drop.ifExists());
    }
    return done(0);
  }

  private boolean mayCreateTable(String name, OnConflict onConflict) {
    return relations().mayCreate(name, Statement.ObjectKind.TABLE, onConflict);
  }

  static void checkDistinct(List<Field> columns) {
    Set<String> names = new HashSet<>();
    for (Field column : columns) {
      if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
        throw new TarnException(
            SqlState.DUPLICATE_COLUMN, "The column name \"" + column.name() + "\" is used twice");
      }
    }
  }

  private Relations relations() {
    return run.session.engine.relations;
  }

  private MemoryPool pool() {
    return run.session.engine.pool;
  }

  private Result done(long changedRows) {
    return TarnResult.ofCount(run, changedRows);
  }
}
