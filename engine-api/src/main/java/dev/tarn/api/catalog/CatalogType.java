package dev.tarn.api.catalog;

/**
 * What {@code ATTACH … (TYPE name)} names. Engines find these with {@link java.util.ServiceLoader}.
 */
public interface CatalogType {
  /** The word after TYPE, in lower case. */
  String name();

  /**
   * Whether an object that an application attaches is one of this type's, such as a data source.
   */
  boolean accepts(Object source);

  /** Connects, so that a wrong address or password fails now. No error holds a secret. */
  Catalog attach(Attachment attachment);
}
