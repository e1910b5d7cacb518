package dev.tarn.engine.catalog;

/** The full name of a table or a view, as its catalog spells it. */
public record TableName(SchemaName schema, String table) {
  @Override
  public String toString() {
    return schema + "." + table;
  }
}
