package dev.tarn.storage;

/** Opens files: the storage itself, or something that has read ahead in it. */
public interface FileSource {
  /** Opens a file. Reading fails if it is missing or no longer has the entry's version. */
  OpenFile open(Entry file);
}
