package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.lake.Commits;
import dev.tarn.lake.NewFiles;
import dev.tarn.lake.TableFolder;
import dev.tarn.storage.Entry;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.Storage;
import dev.tarn.storage.TableFormat;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Commits to a table that no catalog owns: version N is whoever first creates {@code
 * metadata/vN.metadata.json}, as in the library's Hadoop tables.
 */
@SuppressWarnings("serial")
final class FolderOperations implements TableOperations {
  private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})\\..*");

  private final Storage storage;
  private final String location;
  private @Nullable MetadataFile file;
  private @Nullable TableMetadata current;

  private FolderOperations(Storage storage, String location) {
    this.storage = storage;
    this.location = location;
  }

  static FolderOperations ofNewTable(Storage storage, String location) {
    NewFiles.requireVacant(storage, location);
    return new FolderOperations(storage, location);
  }

  /** Refuses a table that a commit at this location would fork or miss. */
  static FolderOperations of(Storage storage, String location) {
    storage.checkWritable(location);
    if (TableFormat.isIcebergMetadata(location)) {
      throw Commits.refusal(
          location,
          "it is one version of a table. Write through the table's folder or its catalog");
    }
    if (TableFormat.detect(storage, location) != TableFormat.ICEBERG) {
      throw Commits.refusal(location, "its Iceberg metadata is a copy that another format keeps");
    }
    if (storage.list(Storage.resolve(location, "metadata")).stream()
        .map(Entry::name)
        .anyMatch(
            name ->
                TableFormat.isIcebergMetadata(name)
                    && !name.startsWith(".")
                    && !VERSION.matcher(name).matches())) {
      throw Commits.refusal(
          location,
          "a catalog owns the table, and a write by path would fork it. ATTACH the catalog and write through it");
    }
    FolderOperations operations = new FolderOperations(storage, location);
    String recorded = operations.load().location();
    if (!operations.folder().isAt(recorded)) {
      throw Commits.refusal(location, "it is a copy of the table at '" + recorded + "'");
    }
    return operations;
  }

  private TableFolder folder() {
    return new TableFolder(storage, location, null, "");
  }

  private TableMetadata load() {
    MetadataFile newest = MetadataFile.find(storage, location);
    if (current == null || !newest.equals(file)) {
      current = newest.read(storage);
      file = newest;
    }
    return current;
  }

  @Override
  public @Nullable TableMetadata current() {
    return current;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    return file == null ? null : load();
  }

  @Override
  public void commit(@Nullable TableMetadata base, TableMetadata next) {
    // Old versions may be deleted, so that a free name alone does not show that the base is the
    // newest.
    if (base != refresh()) {
      throw new CommitFailedException("The table has a newer version");
    }
    long version = 1;
    if (file == null) {
      NewFiles.requireVacant(storage, location);
    } else {
      version += Long.parseLong(VERSION.matcher(file.entry().name()).replaceFirst("$1"));
    }
    String path =
        metadataFileLocation(
            "v"
                + version
                + TableMetadataParser.getFileExtension(
                    next.property(
                        TableProperties.METADATA_COMPRESSION,
                        TableProperties.METADATA_COMPRESSION_DEFAULT)));
    InMemoryOutputFile json = new InMemoryOutputFile(path);
    TableMetadataParser.write(next, json);
    try {
      file =
          new MetadataFile(
              storage.write(path, json.toByteArray(), NewFile.Mode.IF_ABSENT), location);
      current = null;
    } catch (TarnException e) {
      if (e.state() != SqlState.DUPLICATE_FILE) {
        throw e;
      }
      throw base == null
          ? NewFiles.occupied(location, "it holds a table already")
          : new CommitFailedException("The table has a newer version");
    }
    folder()
        .writeHint(
            metadataFileLocation(MetadataFile.HINT),
            Long.toString(version).getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public FileIO io() {
    return new StorageFileIo(folder());
  }

  @Override
  public String metadataFileLocation(String name) {
    return Storage.resolve(location, "metadata/" + name);
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(location, Map.of());
  }
}
