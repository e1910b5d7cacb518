package dev.tarn.planner.binder.query;

import dev.tarn.api.SqlState;
import dev.tarn.planner.binder.expression.Coercions;
import dev.tarn.planner.binder.expression.FunctionBinder;
import dev.tarn.planner.binder.expression.NameResolver;
import dev.tarn.planner.binder.scope.Clause;
import dev.tarn.planner.binder.scope.NamedColumn;
import dev.tarn.planner.binder.scope.Namespace;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.binder.scope.SelectItem;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.Positions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Binds joins. The right side sees the left one's columns, whether or not it says LATERAL. */
final class JoinBinder {
  private final SqlJoin node;
  private final Scope outer;
  private final BoundFrom left;
  private final BoundFrom right;
  private final Join.Kind kind;

  private JoinBinder(SqlJoin node, Scope outer) {
    this.node = node;
    this.outer = outer;
    left = BoundFrom.bind(node.getLeft(), outer);
    right = BoundFrom.bind(node.getRight(), outer.nested(left.names(), Clause.FROM));
    kind =
        switch (node.getJoinType()) {
          case LEFT -> Join.Kind.LEFT;
          case RIGHT -> Join.Kind.RIGHT;
          case FULL -> Join.Kind.FULL;
          case LEFT_SEMI_JOIN -> Join.Kind.SEMI;
          case LEFT_ANTI_JOIN -> Join.Kind.ANTI;
          case ASOF -> Join.Kind.ASOF;
          case LEFT_ASOF -> Join.Kind.ASOF_LEFT;
          default -> Join.Kind.INNER;
        };
  }

  static BoundFrom bind(SqlJoin node, Scope scope) {
    return new JoinBinder(node, scope).bind();
  }

  private BoundFrom bind() {
    Namespace both =
        new Namespace(Lists.concat(left.names().columns(), right.names().columns()), ranges());
    Scope scope = outer.nested(both, Clause.FROM);
    SqlNode condition = node.getCondition();
    if (node.isNatural()) {
      return using(commonNames(), both, scope);
    }
    if (condition instanceof SqlNodeList names) {
      return using(Lists.map(names, SqlIdentifier.class::cast), both, scope);
    }
    Rel plan =
        join(condition == null ? List.of() : Rexes.conjuncts(scope.bindCondition(condition)));
    return new BoundFrom(plan, kind.returnsRight() ? both : left.names());
  }

  private List<Namespace.Range> ranges() {
    for (Namespace.Range range : right.names().ranges()) {
      if (left.names().range(range.name()) != null) {
        throw Positions.error(
            SqlState.DUPLICATE_ALIAS,
            "FROM has two tables called " + Positions.quote(range.name()),
            node.getRight(),
            "Give one of them an alias");
      }
    }
    return Lists.concat(left.names().ranges(), right.names().ranges());
  }

  private List<SqlIdentifier> commonNames() {
    Set<String> onRight = new HashSet<>();
    right.names().columns().forEach(column -> onRight.add(Namespace.key(column.name())));
    return left.names().columns().stream()
        .filter(column -> onRight.contains(Namespace.key(column.name())))
        .map(column -> new SqlIdentifier(column.name(), node.getParserPosition()))
        .toList();
  }

  /**
   * Binds USING. Each pair of columns is merged into one, and the merged columns come first. An
   * ASOF join compares the last pair with {@code >=}.
   */
  private BoundFrom using(List<SqlIdentifier> names, Namespace both, Scope scope) {
    List<Rex> conditions = new ArrayList<>();
    List<SelectItem> merged = new ArrayList<>();
    Set<NamedColumn> rest = new LinkedHashSet<>(both.columns());
    for (SqlIdentifier name : names) {
      NamedColumn onLeft = column(left, name);
      NamedColumn onRight = column(right, name);
      List<Rex> pair = List.of(onLeft.variable(), onRight.variable());
      String operator = isAsOf() && name == names.getLast() ? ">=" : "=";
      conditions.add(FunctionBinder.call(operator, pair, name, scope));
      if (rest.remove(onLeft) && rest.remove(onRight)) {
        merged.add(new SelectItem(onLeft.name(), null, merge(pair, name, scope)));
      }
    }
    ExtraColumns extension = new ExtraColumns(join(conditions));
    if (!kind.returnsRight()) {
      return new BoundFrom(extension.build(), left.names());
    }
    List<NamedColumn> columns =
        Lists.map(
            merged,
            each ->
                new NamedColumn(each.name(), extension.variable(each.expression(), each.name())));
    return new BoundFrom(
        extension.build(), new Namespace(Lists.concat(columns, rest), both.ranges()));
  }

  private Rex merge(List<Rex> pair, SqlNode name, Scope scope) {
    if (kind != Join.Kind.FULL) {
      return kind == Join.Kind.RIGHT ? pair.getLast() : pair.getFirst();
    }
    List<Rex> unified = Coercions.unify(pair, "USING", name, scope);
    return Rexes.coalesce(unified.getFirst(), unified.getLast());
  }

  private static NamedColumn column(BoundFrom side, SqlIdentifier name) {
    NamedColumn column = side.names().find(name.getSimple(), name);
    if (column == null) {
      throw NameResolver.unknownColumn(name, Lists.map(side.names().columns(), NamedColumn::name));
    }
    return column;
  }

  private Join join(List<Rex> conditions) {
    List<Rex> ordered = isAsOf() ? Lists.filter(conditions, this::ordersSides) : List.of();
    if (isAsOf() && ordered.size() != 1) {
      throw Positions.error(
          SqlState.SYNTAX_ERROR, "ASOF JOIN needs exactly one inequality between its sides", node);
    }
    List<Rex> others = Lists.filter(conditions, each -> !ordered.contains(each));
    Join join = new Join(kind, left.plan(), right.plan(), others, ordered, null);
    if ((kind.padsLeft() || isAsOf()) && join.isDependent()) {
      throw Positions.error(
          SqlState.INVALID_COLUMN_REFERENCE,
          "The right side of a RIGHT, FULL or ASOF join cannot refer to the left one",
          node);
    }
    return join;
  }

  private boolean isAsOf() {
    return kind == Join.Kind.ASOF || kind == Join.Kind.ASOF_LEFT;
  }

  private boolean ordersSides(Rex condition) {
    return condition instanceof Call call
        && Set.of("<", "<=", ">", ">=").contains(call.name())
        && ((readsOnly(call.operand(0), left, right) && readsOnly(call.operand(1), right, left))
            || (readsOnly(call.operand(0), right, left)
                && readsOnly(call.operand(1), left, right)));
  }

  private static boolean readsOnly(Rex expression, BoundFrom side, BoundFrom other) {
    Set<Variable> read = expression.variables();
    return side.names().ownsAny(read) && !other.names().ownsAny(read);
  }
}
