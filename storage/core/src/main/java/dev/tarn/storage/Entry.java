package dev.tarn.storage;

import dev.tarn.runtime.memory.MetadataHeapSize;
import java.time.Instant;

/**
 * A file or a folder, as its store saw it at one moment. Equal entries have the same contents.
 *
 * @param location a path or a URL, with no escapes
 * @param version differs whenever the contents do; it is empty if the caller does not know it
 */
public record Entry(
    String location, boolean isFolder, long size, Instant modified, String version) {
  /** A file that never changes, known from a table's metadata and not from its store. */
  public static Entry immutableFile(String location, long size) {
    return new Entry(location, false, size, Instant.EPOCH, "");
  }

  /** An estimate of its size, with its place in a collection. */
  public long heapBytes() {
    return MetadataHeapSize.fileEntry(location);
  }

  /** Whether reading it takes requests to a server. */
  public boolean isRemote() {
    return Urls.isRemote(location);
  }

  /** Leaves out the version, which may contain the signature of a signed URL. */
  @Override
  public String toString() {
    return location;
  }

  /** The last part of the location. */
  public String name() {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
