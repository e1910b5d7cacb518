package dev.tarn.iceberg;

import dev.tarn.lake.Commits;
import dev.tarn.lake.NewFiles;
import dev.tarn.storage.Storage;
import java.util.Map;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table's owner, a catalog or a folder, as one write uses it: the owner commits, and every file
 * goes through Tarn's storage.
 */
final class WriteOperations implements TableOperations {
  private final TableOperations owner;
  private final TableMetadata start;
  private final NewFiles files;
  private boolean committed;

  WriteOperations(TableOperations owner, TableMetadata start, NewFiles files) {
    this.owner = owner;
    this.start = start;
    this.files = files;
  }

  /** Whether the owner has taken a commit, whatever failed after that. */
  boolean committed() {
    return committed;
  }

  /** The folder that a property names, or else the one of a name in the table's. */
  static String folder(TableMetadata table, String property, String name) {
    return LocationUtil.stripTrailingSlash(
        table.property(property, Storage.resolve(table.location(), name)));
  }

  @Override
  public @Nullable TableMetadata current() {
    return sameTable(owner.current());
  }

  @Override
  public @Nullable TableMetadata refresh() {
    return sameTable(owner.refresh());
  }

  private @Nullable TableMetadata sameTable(@Nullable TableMetadata found) {
    boolean exists = start.metadataFileLocation() != null;
    if (exists && found != null && start.uuid() != null && !start.uuid().equals(found.uuid())) {
      throw new ValidationException("the table was replaced");
    }
    return found;
  }

  @Override
  public void commit(@Nullable TableMetadata base, TableMetadata next) {
    files.publish(() -> owner.commit(base, next), WriteOperations::changedNothing);
    committed = true;
  }

  private static boolean changedNothing(RuntimeException failure) {
    return failure instanceof CleanableFailure
        || failure instanceof AlreadyExistsException
        || Commits.wroteNothing(failure);
  }

  @Override
  public FileIO io() {
    return new WritingFileIo(files);
  }

  @Override
  public String metadataFileLocation(String name) {
    return Storage.resolve(
        folder(start, TableProperties.WRITE_METADATA_LOCATION, "metadata"), name);
  }

  /** Properties are left out, since one of them would name a class to run. */
  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(start.location(), Map.of());
  }
}
