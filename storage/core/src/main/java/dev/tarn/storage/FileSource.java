package dev.tarn.storage;

/** Opens files. It is either the storage itself or a reader that has prefetched from it. */
public interface FileSource {
  /** Opens a file. Reading fails if it is missing or no longer has the entry's version. */
  OpenFile open(Entry file);
}
