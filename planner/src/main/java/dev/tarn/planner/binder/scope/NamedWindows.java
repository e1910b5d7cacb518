package dev.tarn.planner.binder.scope;

import dev.tarn.api.SqlState;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.parser.ExpressionSyntax.WindowSpec;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.QuerySyntax.NamedWindow;
import dev.tarn.planner.parser.Spelling;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** The windows that the WINDOW clause of one SELECT defines. */
public final class NamedWindows {
  private final Map<String, WindowSpec> named = new LinkedHashMap<>();

  /** Records the definitions of a WINDOW clause. */
  public void define(List<SqlNode> definitions) {
    for (SqlNode node : definitions) {
      NamedWindow definition = (NamedWindow) SyntaxNode.open(node);
      if (named.put(Namespace.key(definition.name()), complete(definition.window())) != null) {
        throw Positions.error(
            SqlState.WINDOWING_ERROR,
            "The window " + Positions.quote(definition.name()) + " is defined twice",
            node);
      }
    }
  }

  /** Returns a window with the clauses that it inherits from the named window it refers to. */
  public WindowSpec complete(WindowSpec window) {
    SqlIdentifier name = window.base();
    if (name == null) {
      return window;
    }
    WindowSpec base = named.get(Namespace.key(name.getSimple()));
    if (base == null) {
      throw Positions.error(
          SqlState.UNDEFINED_OBJECT,
          "Unknown window " + Positions.quote(name.getSimple()),
          name,
          Spelling.suggest(name.getSimple(), named.keySet()));
    }
    if ((!window.partition().isEmpty() && !base.partition().isEmpty())
        || (!window.order().isEmpty() && !base.order().isEmpty())
        || (window.frame() != null && base.frame() != null)) {
      throw Positions.error(
          SqlState.WINDOWING_ERROR,
          "A clause of the window " + Positions.quote(name.getSimple()) + " cannot be replaced",
          name);
    }
    return new WindowSpec(
        null,
        Lists.concat(base.partition(), window.partition()),
        Lists.concat(base.order(), window.order()),
        window.frame() != null ? window.frame() : base.frame());
  }
}
