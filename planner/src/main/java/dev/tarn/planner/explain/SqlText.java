package dev.tarn.planner.explain;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.literal.ValueText;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Subquery;
import dev.tarn.planner.logical.Variable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes expressions as SQL, with a different name for each variable of one plan. */
final class SqlText {
  private static final int MAX_LISTED_VALUES = 20;
  private static final Map<String, String> INFIX_WORDS =
      Map.of(
          "like", "LIKE",
          "ilike", "ILIKE",
          "is_distinct_from", "IS DISTINCT FROM",
          "is_not_distinct_from", "IS NOT DISTINCT FROM");

  private final ZoneId zone;
  private final Map<Variable, String> names = new HashMap<>();

  /** Names these variables. Equal names are told apart by qualifier, or else by number. */
  SqlText(Collection<Variable> variables, ZoneId zone) {
    this.zone = zone;
    Map<String, Integer> uses = new HashMap<>();
    Map<String, Set<String>> qualifiers = new HashMap<>();
    for (Variable variable : variables) {
      qualifiers.computeIfAbsent(variable.name(), _ -> new HashSet<>()).add(variable.qualifier());
    }
    for (Variable variable : variables) {
      boolean qualify =
          !variable.qualifier().isEmpty()
              && qualifiers.getOrDefault(variable.name(), Set.of()).size() > 1;
      String name = (qualify ? variable.qualifier() + "." : "") + variable.name();
      int use = uses.merge(name, 1, Integer::sum);
      names.put(variable, use == 1 ? name : name + "#" + use);
    }
  }

  /** The text with every character that a terminal could act on written as an escape. */
  static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    text.codePoints()
        .forEach(
            point -> {
              switch (Character.getType(point)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    safe.append("\\u%04x".formatted(point));
                default -> safe.appendCodePoint(point);
              }
            });
    return safe.toString();
  }

  String list(List<? extends Rex> expressions) {
    return String.join(", ", Lists.map(expressions, this::of));
  }

  String conjunction(List<Rex> conditions) {
    return of(Rexes.and(conditions));
  }

  String order(List<OrderKey> keys) {
    return String.join(", ", Lists.map(keys, this::orderKey));
  }

  private String orderKey(OrderKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return of(key.variable())
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  /** A definition. A column that is named after its own expression is written once. */
  String definition(Variable variable, String expression) {
    String name = of(variable);
    return name.equalsIgnoreCase(expression) ? name : name + " := " + expression;
  }

  String measure(Measure measure) {
    boolean countsRows = measure.arguments().isEmpty() && measure.function().equals("count");
    return measure.function()
        + (measure.distinct() ? "(DISTINCT " : "(")
        + (countsRows ? "*" : list(measure.arguments()))
        + (measure.order().isEmpty() ? "" : " ORDER BY " + order(measure.order()))
        + (measure.filter() == null ? ")" : ") FILTER (WHERE " + of(measure.filter()) + ")");
  }

  String of(Rex expression) {
    return switch (expression) {
      case Variable variable -> names.getOrDefault(variable, variable.name());
      case Literal literal -> literal(literal.type(), literal.value());
      case Call call -> call(call);
      case Subquery subquery -> subquery.toString();
    };
  }

  private String literal(Type type, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = ValueText.of(type, value, zone);
    if (value instanceof Number || value instanceof Boolean) {
      return text;
    }
    return (type == ScalarType.VARCHAR ? "'" : type + " '") + text.replace("'", "''") + "'";
  }

  private String call(Call call) {
    return switch (call.form()) {
      case CAST, TRY_CAST -> call.form() + "(" + of(call.operand(0)) + " AS " + call.type() + ")";
      case AND, OR ->
          String.join(
              " " + call.form() + " ", Lists.map(call.operands(), each -> operand(each, call)));
      case COALESCE -> "coalesce(" + list(call.operands()) + ")";
      case CASE -> caseText(call.operands());
      case IN -> operand(call.operand(0), call) + " IN (" + values(call) + ")";
      case FUNCTION -> function(call);
    };
  }

  private String values(Call in) {
    List<String> shown = new ArrayList<>();
    for (int i = 0; i < Math.min(in.values().size(), MAX_LISTED_VALUES); i++) {
      shown.add(literal(in.operand(0).type(), in.values().get(i)));
    }
    int more = in.values().size() - shown.size();
    return String.join(", ", shown) + (more > 0 ? ", and " + more + " more" : "");
  }

  private String caseText(List<Rex> operands) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ").append(of(operands.get(i)));
      text.append(" THEN ").append(of(operands.get(i + 1)));
    }
    return text + " ELSE " + of(operands.getLast()) + " END";
  }

  private String function(Call call) {
    if (!isOperator(call)) {
      return call.name() + "(" + list(call.operands()) + ")";
    }
    String first = operand(call.operand(0), call);
    String symbol = INFIX_WORDS.getOrDefault(call.name(), call.name());
    return switch (call.name()) {
      case "not" -> "NOT " + first;
      case "is_null" -> first + " IS NULL";
      case "is_not_null" -> first + " IS NOT NULL";
      default ->
          call.operands().size() == 1
              ? symbol + first
              : first + " " + symbol + " " + operand(call.operand(1), call);
    };
  }

  private static boolean isOperator(Call call) {
    return switch (call.name()) {
      case "" -> call.form() == Form.AND || call.form() == Form.OR || call.form() == Form.IN;
      case "not", "is_null", "is_not_null" -> true;
      case String name ->
          call.operands().size() <= 2
              && (INFIX_WORDS.containsKey(name)
                  || !Character.isJavaIdentifierStart(name.charAt(0)));
    };
  }

  private String operand(Rex operand, Call parent) {
    boolean bare =
        !(operand instanceof Call call)
            || !isOperator(call)
            || (isConnective(parent) && !isConnective(call));
    return bare ? of(operand) : "(" + of(operand) + ")";
  }

  private static boolean isConnective(Call call) {
    return call.form() == Form.AND || call.form() == Form.OR;
  }
}
