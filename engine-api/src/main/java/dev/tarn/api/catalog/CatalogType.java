package dev.tarn.api.catalog;

/**
 * A kind of catalog that {@code ATTACH … (TYPE name)} can attach. Engines find the implementations
 * with {@link java.util.ServiceLoader}.
 */
public interface CatalogType {
  /** The word after TYPE, in lower case. */
  String name();

  /**
   * Whether this type can attach an object that the application passes, such as a {@code
   * DataSource}.
   */
  boolean accepts(Object source);

  /**
   * Opens the catalog. It should connect at once, so that a wrong address or password is reported
   * by ATTACH. Its error messages must not contain secrets.
   */
  Catalog attach(Attachment attachment);
}
