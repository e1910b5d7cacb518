package dev.tarn.planner.binder.scope;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * What an expression or a query can see.
 *
 * @param parent the scope of the enclosing query, or of what stands to the left in FROM
 * @param block the SELECT whose clause this is, if any
 * @param aliasLimit how many of the select list's items are visible by their aliases
 * @param ctes the common table expressions that this scope adds, by key
 */
public record Scope(
    BindContext context,
    @Nullable Scope parent,
    Namespace names,
    Clause clause,
    @Nullable QueryBlock block,
    int aliasLimit,
    Map<String, Supplier<BoundRelation>> ctes) {

  public static Scope root(BindContext context) {
    return new Scope(context, null, Namespace.EMPTY, Clause.FROM, null, 0, Map.of());
  }

  /** A scope within this one, for a clause that is not part of a select list's evaluation. */
  public Scope nested(Namespace inner, Clause innerClause) {
    return new Scope(context, this, inner, innerClause, null, 0, Map.of());
  }

  /** A scope within this one, for the clauses of a SELECT. */
  public Scope select(Namespace inner, QueryBlock innerBlock) {
    return new Scope(context, this, inner, Clause.SELECT, innerBlock, Integer.MAX_VALUE, Map.of());
  }

  public Scope withCtes(Map<String, Supplier<BoundRelation>> added) {
    return new Scope(context, this, Namespace.EMPTY, Clause.FROM, null, 0, added);
  }

  public Scope in(Clause other) {
    return new Scope(context, parent, names, other, block, aliasLimit, ctes);
  }

  public Scope withAliasLimit(int limit) {
    return new Scope(context, parent, names, clause, block, limit, ctes);
  }

  /** The block, in a clause that is known to have one. */
  public QueryBlock requireBlock() {
    return Objects.requireNonNull(block);
  }

  public Rex bind(SqlNode expression) {
    return context.nodeBinder().bindExpression(expression, this);
  }

  public List<Rex> bind(List<SqlNode> expressions) {
    return Lists.map(expressions, each -> context.nodeBinder().bindExpression(each, this));
  }

  public Rex bindCondition(SqlNode expression) {
    return context.nodeBinder().bindCondition(expression, this);
  }

  public BoundRelation bindQuery(SqlNode query) {
    return context.nodeBinder().bindQuery(query, this);
  }
}
