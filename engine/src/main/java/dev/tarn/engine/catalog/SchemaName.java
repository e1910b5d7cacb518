package dev.tarn.engine.catalog;

/** A schema of the engine's own catalog or of an attached one. Only the schema may hold dots. */
public record SchemaName(String catalog, String schema) {
  public static final SchemaName MEMORY = new SchemaName(Relations.CATALOG, Relations.SCHEMA);

  /** Reads what {@link #toString} writes. */
  public static SchemaName parse(String text) {
    String[] parts = text.split("\\.", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException("a catalog and a schema, such as 'memory.main'");
    }
    return new SchemaName(parts[0], parts[1]);
  }

  boolean isAttached() {
    return !catalog.equalsIgnoreCase(Relations.CATALOG);
  }

  @Override
  public String toString() {
    return catalog + "." + schema;
  }
}
