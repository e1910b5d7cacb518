package dev.tarn.iceberg;

import dev.tarn.api.TarnException;
import java.util.UUID;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.jspecify.annotations.Nullable;

/**
 * An empty table that CREATE TABLE has made before it has the rows, and drops again if it fails.
 *
 * <p>Others can see the table meanwhile, and may fill it, or drop it and create their own. So it is
 * dropped only if it is still the same table and still has no snapshot. Neither creating nor
 * dropping it can be cancelled, since a cancelled statement must not leave it behind either.
 */
final class UnstagedTable {
  /** A table property by which the table is recognized if the answer to its creation is lost. */
  private static final String CREATION_ID = "tarn.creation-id";

  private final Catalog catalog;
  private final CatalogCalls calls;
  private final TableIdentifier id;
  private final String creationId = UUID.randomUUID().toString();
  private @Nullable UUID uuid;
  private boolean mayExist;

  UnstagedTable(Catalog catalog, CatalogCalls calls, TableIdentifier id) {
    this.catalog = catalog;
    this.calls = calls;
    this.id = id;
  }

  TableOperations create(Catalog.TableBuilder definition) {
    try {
      return calls.complete("create " + id, () -> send(definition));
    } catch (TarnException failure) {
      dropAfter(failure, true);
      throw failure;
    }
  }

  private TableOperations send(Catalog.TableBuilder definition) {
    mayExist = true;
    try {
      Table table = definition.withProperty(CREATION_ID, creationId).create();
      uuid = table.uuid();
      return ((HasTableOperations) table).operations();
    } catch (AlreadyExistsException taken) {
      // A request that was repeated meets the table that its first attempt made.
      Table table = catalog.loadTable(id);
      mayExist = isOwn(table);
      if (!mayExist) {
        throw taken;
      }
      return ((HasTableOperations) table).operations();
    } catch (BadRequestException
        | IllegalArgumentException
        | ForbiddenException
        | NotAuthorizedException
        | NoSuchNamespaceException refusal) {
      mayExist = false;
      throw refusal;
    }
  }

  private boolean isOwn(Table table) {
    return uuid != null
        ? uuid.equals(table.uuid())
        : creationId.equals(table.properties().get(CREATION_ID));
  }

  private boolean isOwnAndEmpty(TableIdentifier name) {
    try {
      catalog.invalidateTable(name);
      Table table = catalog.loadTable(name);
      return isOwn(table) && !table.snapshots().iterator().hasNext();
    } catch (NoSuchTableException _) {
      return false;
    }
  }

  /** The same as {@link #drop}, but an error of its own is added to the statement's failure. */
  boolean dropAfter(RuntimeException failure, boolean mayPurge) {
    try {
      return drop(mayPurge);
    } catch (TarnException other) {
      failure.addSuppressed(other);
      return false;
    }
  }

  /**
   * Drops the table if it is still this statement's, and tells whether it did.
   *
   * @param mayPurge whether its files may go too, if the catalog will not drop it otherwise
   */
  boolean drop(boolean mayPurge) {
    if (!mayExist) {
      return false;
    }
    mayExist = false;
    return calls.complete(
        "drop the empty table " + id + ", which the failed statement has left,",
        () -> {
          try {
            return isOwnAndEmpty(id) && catalog.dropTable(id, false);
          } catch (BadRequestException | IllegalArgumentException refusal) {
            if (!mayPurge) {
              throw refusal;
            }
            return purge();
          }
        });
  }

  /**
   * S3 Tables drops a table only together with its files. The protocol drops whatever has a name at
   * that moment, so the table is first given a name that nobody else uses, and checked there.
   */
  private boolean purge() {
    TableIdentifier aside =
        TableIdentifier.of(id.namespace(), "tarn_failed_" + creationId.replace("-", ""));
    try {
      catalog.renameTable(id, aside);
    } catch (RESTException | UnsupportedOperationException _) {
      // The rename may have been applied all the same.
      TableIdentifier name = isOwnAndEmpty(aside) ? aside : id;
      return isOwnAndEmpty(name) && catalog.dropTable(name, true);
    }
    if (isOwnAndEmpty(aside)) {
      return catalog.dropTable(aside, true);
    }
    catalog.renameTable(aside, id);
    return false;
  }
}
