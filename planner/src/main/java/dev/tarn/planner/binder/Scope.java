package dev.tarn.planner.binder;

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
record Scope(
    Binding binding,
    @Nullable Scope parent,
    Namespace names,
    Clause clause,
    @Nullable Block block,
    int aliasLimit,
    Map<String, Supplier<BoundRelation>> ctes) {

  static Scope root(Binding binding) {
    return new Scope(binding, null, Namespace.EMPTY, Clause.FROM, null, 0, Map.of());
  }

  /** A scope within this one, for a clause that is not part of a select list's evaluation. */
  Scope nested(Namespace inner, Clause innerClause) {
    return new Scope(binding, this, inner, innerClause, null, 0, Map.of());
  }

  /** A scope within this one, for the clauses of a SELECT. */
  Scope select(Namespace inner, Block innerBlock) {
    return new Scope(binding, this, inner, Clause.SELECT, innerBlock, Integer.MAX_VALUE, Map.of());
  }

  Scope withCtes(Map<String, Supplier<BoundRelation>> added) {
    return new Scope(binding, this, Namespace.EMPTY, Clause.FROM, null, 0, added);
  }

  Scope in(Clause other) {
    return new Scope(binding, parent, names, other, block, aliasLimit, ctes);
  }

  Scope withAliasLimit(int limit) {
    return new Scope(binding, parent, names, clause, block, limit, ctes);
  }

  /** The block, in a clause that is known to have one. */
  Block requireBlock() {
    return Objects.requireNonNull(block);
  }

  Rex bind(SqlNode expression) {
    return Scalars.bind(expression, this);
  }

  List<Rex> bind(List<SqlNode> expressions) {
    return Lists.map(expressions, each -> Scalars.bind(each, this));
  }

  Rex bindCondition(SqlNode expression) {
    return Coercions.toBoolean(bind(expression), expression, this);
  }
}
