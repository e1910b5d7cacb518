package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.CatalogView;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.lake.TableFolder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** An Iceberg catalog during one statement, which loads each table and each listing once. */
final class IcebergCatalogView implements CatalogView {
  private static final int CONCURRENT_LISTINGS = 16;

  private final IcebergCatalog owner;
  private final Catalog catalog;
  private final CatalogCalls calls;
  private final Map<String, Namespace> namespaces = new LinkedHashMap<>();
  private final Map<Namespace, List<String>> listings = new HashMap<>();
  private final Map<TableIdentifier, Optional<TableOperations>> loaded = new HashMap<>();

  IcebergCatalogView(IcebergCatalog owner, Catalog catalog, CatalogCalls calls) {
    this.owner = owner;
    this.catalog = catalog;
    this.calls = calls;
  }

  @Override
  public List<String> schemas() {
    if (namespaces.isEmpty() && catalog instanceof SupportsNamespaces tree) {
      List<Namespace> level = calls.make("list the schemas", tree::listNamespaces);
      while (!level.isEmpty()) {
        level.forEach(namespace -> namespaces.putIfAbsent(namespace.toString(), namespace));
        List<Namespace> parents = level;
        level =
            calls.make(
                "list the schemas",
                () ->
                    parents.stream()
                        .gather(
                            Gatherers.mapConcurrent(
                                CONCURRENT_LISTINGS, parent -> children(tree, parent)))
                        .flatMap(List::stream)
                        .distinct()
                        .toList());
      }
    }
    return List.copyOf(namespaces.keySet());
  }

  /** A catalog with only one level refuses the question, or answers it with that level again. */
  private static List<Namespace> children(SupportsNamespaces tree, Namespace parent) {
    try {
      return tree.listNamespaces(parent).stream()
          .filter(child -> child.length() > parent.length())
          .toList();
    } catch (NoSuchNamespaceException
        | BadRequestException
        | ForbiddenException
        | IllegalArgumentException
        | UnsupportedOperationException _) {
      return List.of();
    }
  }

  /** A level may have a dot in its own name, which only the listing shows. */
  private Namespace namespace(String schema) {
    return namespaces.getOrDefault(schema, Namespace.of(schema.split("\\.", -1)));
  }

  private TableIdentifier id(String schema, String table) {
    return TableIdentifier.of(namespace(schema), table);
  }

  @Override
  public List<String> tables(String schema) {
    return listings.computeIfAbsent(
        namespace(schema),
        namespace ->
            calls.make(
                "list the tables of " + schema,
                () -> {
                  try {
                    return catalog.listTables(namespace).stream()
                        .map(TableIdentifier::name)
                        .toList();
                  } catch (NoSuchNamespaceException _) {
                    return List.of();
                  }
                }));
  }

  /**
   * The library also answers to the names of metadata tables, such as {@code orders.history}, which
   * are none here.
   */
  private Optional<TableOperations> load(TableIdentifier id) {
    return loaded.computeIfAbsent(
        id,
        _ ->
            calls.make(
                "load " + id,
                () -> {
                  try {
                    return catalog.loadTable(id) instanceof HasTableOperations table
                            && table instanceof BaseTable
                        ? Optional.of(table.operations())
                        : Optional.empty();
                  } catch (NoSuchTableException | NoSuchNamespaceException missing) {
                    return Optional.empty();
                  }
                }));
  }

  private TableOperations require(TableIdentifier id) {
    return load(id)
        .orElseThrow(
            () ->
                new TarnException(
                    SqlState.UNDEFINED_TABLE,
                    owner.name(id) + " is not an Iceberg table, or no longer exists"));
  }

  @Override
  public boolean exists(String schema, String table) {
    return load(id(schema, table)).isPresent();
  }

  @Override
  public Table open(String schema, String table, Map<String, Object> travel) {
    return owner.open(id(schema, table), require(id(schema, table)), travel);
  }

  @Override
  public List<Field> columns(String schema, String table) {
    BaseTable found = new BaseTable(require(id(schema, table)), table);
    return new IcebergSchema(found, found.schema()).fields();
  }

  @Override
  public TableWrite createTable(
      String schema, String table, TableDefinition definition, Allocator memory) {
    TableIdentifier id = id(schema, table);
    IcebergDefinition wanted = new IcebergDefinition(definition);
    String location =
        definition.location() == null ? null : TableFolder.absolute(definition.location());
    if (location != null) {
      owner.storage().checkWritable(location);
    }
    BaseTransaction staged =
        (BaseTransaction)
            calls.make(
                "create " + id,
                () ->
                    catalog
                        .buildTable(id, wanted.schema())
                        .withPartitionSpec(wanted.spec())
                        .withProperties(wanted.properties())
                        .withLocation(location)
                        .createTransaction());
    TableMetadata start = staged.currentMetadata();
    // The catalog writes the metadata file itself, and SQL must not choose a forbidden place for
    // it.
    owner
        .storage()
        .checkWritable(
            WriteOperations.folder(start, TableProperties.WRITE_METADATA_LOCATION, "metadata"));
    return IcebergWrite.create(
        owner.name(id),
        start,
        owner.owner(id, staged.underlyingOps()),
        owner.files(id, staged.underlyingOps().io(), start),
        memory);
  }

  @Override
  public void dropTable(String schema, String table, boolean purge) {
    TableIdentifier id = id(schema, table);
    if (purge) {
      owner.storage().checkWritable(require(id).current().location());
    }
    calls.make("drop " + id, () -> catalog.dropTable(id, purge));
    loaded.remove(id);
  }

  @Override
  public void createSchema(String schema) {
    calls.make(
        "create the schema " + schema,
        () -> {
          tree().createNamespace(namespace(schema));
          return schema;
        });
  }

  @Override
  public void dropSchema(String schema) {
    calls.make("drop the schema " + schema, () -> tree().dropNamespace(namespace(schema)));
  }

  private SupportsNamespaces tree() {
    if (catalog instanceof SupportsNamespaces tree) {
      return tree;
    }
    throw TarnException.unsupported("Changing the schemas of this catalog");
  }
}
