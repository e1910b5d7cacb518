package dev.tarn.engine.catalog;

import dev.tarn.api.catalog.CatalogEntry;
import dev.tarn.planner.parser.Parser;
import dev.tarn.planner.parser.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * The syntax trees of views, each kept as long as its catalog keeps the definition. Getting the
 * same tree again is also how a prepared query knows that a view is unchanged.
 */
public final class ParsedViews {
  private final Map<CatalogEntry.View, Statement.Query> queries =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** It must be called on a planner's thread, since parsing needs a deep stack. */
  Statement.Query query(CatalogEntry.View view) {
    Statement.Query query = queries.get(view);
    if (query == null) {
      query = (Statement.Query) Parser.parseScript(view.sql()).getFirst();
      queries.put(view, query);
    }
    return query;
  }
}
