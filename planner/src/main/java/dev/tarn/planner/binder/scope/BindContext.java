package dev.tarn.planner.binder.scope;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.UserFunction;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.PlanHeap;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.parser.Positions;
import dev.tarn.runtime.memory.PlanHeapSize;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What all parts of one statement share while it is bound. */
public final class BindContext {
  /** The longest chain of operators, joins, queries and views within each other. */
  static final int MAX_DEPTH = 2500;

  /** The most expressions and tables, counting those of a view or an alias at each use. */
  static final int MAX_SIZE = 2_000_000;

  public static final int MAX_COLUMNS = 50_000;

  /** The most fields and element types in one type, at all its levels together. */
  private static final int MAX_TYPE_SIZE = 100_000;

  private static final int MAX_TYPE_DEPTH = 250;

  private record OpenCall(String function, List<Object> arguments, Map<String, Object> options) {}

  private record Lookup(List<String> name, NameLookup.@Nullable View within) {}

  private final NodeBinder nodeBinder;
  private final NameLookup catalog;
  private final ExecutionSettings settings;
  private final IdentityHashMap<Rex, Integer> marks = new IdentityHashMap<>();
  private final Type[] expectedTypes;
  private final List<Parameter> parameters;
  private final Map<Lookup, Optional<NameLookup.Entry>> entries = new HashMap<>();
  private final Map<OpenCall, Table> tables = new HashMap<>();
  private final DigitColumns digitColumns = new DigitColumns();
  private NameLookup.@Nullable View view;
  private int depth;
  private int size;

  public BindContext(
      NodeBinder nodeBinder,
      NameLookup catalog,
      ExecutionSettings settings,
      List<Parameter> parameters) {
    this.nodeBinder = nodeBinder;
    this.catalog = catalog;
    this.settings = settings;
    expectedTypes = parameters.stream().map(Parameter::type).toArray(Type[]::new);
    this.parameters = parameters;
  }

  NodeBinder nodeBinder() {
    return nodeBinder;
  }

  public NameLookup catalog() {
    return catalog;
  }

  public DigitColumns digitColumns() {
    return digitColumns;
  }

  public ZoneId zone() {
    return settings.zone();
  }

  /** The application's function of this name, if it has one. */
  public @Nullable UserFunction userFunction(String name) {
    return settings.functions().get(name);
  }

  /**
   * Notes that an expression, which may be a parameter, is to get a type, and gives its best form.
   */
  public Rex expect(Rex expression, Type type) {
    Integer mark = marks.get(expression);
    if (mark == null) {
      return expression;
    }
    expectedTypes[mark] = type;
    Parameter zoned = parameters.get(mark).withZone();
    return zoned != null && (type == ScalarType.TIMESTAMPTZ || type == ScalarType.TIMESTAMPTZ_NS)
        ? new Literal(zoned.type(), zoned.value())
        : expression;
  }

  public List<Type> expectedTypes() {
    return List.of(expectedTypes);
  }

  public Optional<NameLookup.Entry> find(List<String> name) {
    NameLookup.View within = view;
    return entries.computeIfAbsent(
        new Lookup(List.copyOf(name), within),
        _ -> within == null ? catalog.find(name) : catalog.find(name, within));
  }

  /** Binds the query of a view. */
  public BoundRelation inView(NameLookup.View entered, Supplier<BoundRelation> binder) {
    NameLookup.View outer = view;
    view = entered;
    try {
      return binder.get();
    } finally {
      view = outer;
    }
  }

  /** Equal calls give the same table, so that a statement sees one snapshot of it. */
  public Table open(String function, List<Object> arguments, Map<String, Object> options) {
    return tables.computeIfAbsent(
        new OpenCall(function, arguments, options),
        _ -> catalog.open(function, arguments, options));
  }

  public Literal parameter(SqlDynamicParam node) {
    if (node.getIndex() >= parameters.size()) {
      throw Positions.error(
          SqlState.UNDEFINED_PARAMETER, "No value for parameter " + (node.getIndex() + 1), node);
    }
    Parameter parameter = parameters.get(node.getIndex());
    Literal literal = new Literal(parameter.type(), parameter.value());
    marks.put(literal, node.getIndex());
    return literal;
  }

  /** Counts a node, and the level that it adds until {@link #leave()}. */
  public void enter(SqlNode node) {
    checkChain(++depth, node);
    count(1, node);
    PlanHeap.add(PlanHeapSize.BOUND_EXPRESSION);
  }

  public static void checkChain(int length, SqlNode node) {
    if (length > MAX_DEPTH) {
      throw Positions.error(
          SqlState.STATEMENT_TOO_COMPLEX,
          "The statement chains more than " + MAX_DEPTH + " operators, joins or queries",
          node);
    }
  }

  public void leave() {
    depth--;
  }

  public void count(int parts, SqlNode node) {
    size += parts;
    if (size > MAX_SIZE) {
      throw Positions.error(
          SqlState.STATEMENT_TOO_COMPLEX,
          "The statement expands to more than " + MAX_SIZE + " expressions",
          node);
    }
    TarnException.throwIfInterrupted();
  }

  public static void checkColumnCount(long count, SqlNode node) {
    if (count > MAX_COLUMNS) {
      throw Positions.error(
          SqlState.LIMIT_EXCEEDED, "The query has more than " + MAX_COLUMNS + " columns", node);
    }
  }

  /** A type can double with each query that wraps it, and all work on its values with it. */
  public static void checkType(Type type, SqlNode node) {
    int size = 0;
    List<Type> level = type.children();
    for (int depth = 1; !level.isEmpty(); depth++) {
      List<Type> next = new ArrayList<>();
      size += level.size();
      for (Type part : level) {
        next.addAll(part.children());
        if (size + next.size() > MAX_TYPE_SIZE || depth > MAX_TYPE_DEPTH) {
          throw Positions.error(
              SqlState.STATEMENT_TOO_COMPLEX,
              "The value's type has more than %d fields or %d levels"
                  .formatted(MAX_TYPE_SIZE, MAX_TYPE_DEPTH),
              node);
        }
      }
      level = next;
    }
  }
}
