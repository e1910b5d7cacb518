package dev.tarn.planner.binder;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.Field;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.QuerySyntax.ValuesList;
import dev.tarn.planner.parser.Statement;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Binds the rows of an INSERT. */
final class Inserts {
  private Inserts() {}

  /** The columns that the statement leaves out are NULL. */
  static Relation bind(Statement.Insert insert, List<Field> table, Scope scope) {
    SqlNode query = insert.query().tree();
    List<Variable> outputs = Variable.of("", table);
    List<Variable> targets = targets(insert.columnNames(), outputs, query);
    Relation source =
        SyntaxNode.open(query) instanceof ValuesList values
            ? RowLists.bind(values, Lists.map(targets, Variable::type), scope)
            : Queries.bind(query, scope);
    if (source.columns().size() != targets.size()) {
      throw Positions.error(
          SqlState.SYNTAX_ERROR,
          "INSERT has %d values for %d columns".formatted(source.columns().size(), targets.size()),
          query);
    }
    Map<Variable, Rex> values = new HashMap<>();
    for (int i = 0; i < targets.size(); i++) {
      Variable given = source.columns().get(i).variable();
      values.put(targets.get(i), Coercions.cast(given, targets.get(i).type(), query, scope));
    }
    List<Rex> row =
        Lists.map(outputs, output -> values.getOrDefault(output, Literal.nullOf(output.type())));
    return new Relation(new Project(source.plan(), outputs, row), NamedColumn.of(outputs));
  }

  private static List<Variable> targets(List<String> names, List<Variable> all, SqlNode where) {
    Namespace table = Namespace.of(NamedColumn.of(all), null);
    Set<Variable> targets = new LinkedHashSet<>();
    for (String name : names) {
      NamedColumn column = table.find(name, where);
      if (column == null) {
        throw Names.unknownColumn(
            new SqlIdentifier(name, where.getParserPosition()), Lists.map(all, Variable::name));
      }
      if (!targets.add(column.variable())) {
        throw Positions.error(
            SqlState.DUPLICATE_COLUMN, "INSERT names " + Positions.quote(name) + " twice", where);
      }
    }
    return names.isEmpty() ? all : List.copyOf(targets);
  }
}
