package dev.tarn.planner.binder;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Extension;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.QuerySyntax.SetOperator;
import dev.tarn.planner.parser.QuerySyntax.SetQuery;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/** Binds UNION, INTERSECT and EXCEPT. */
final class SetOperations {
  private SetOperations() {}

  static Relation bind(SetQuery query, SqlNode node, Scope scope) {
    List<Relation> inputs = Lists.map(query.operands(), operand -> Queries.bind(operand, scope));
    if (query.operator().kind() != SetOperation.Kind.UNION) {
      Binding.checkChain(inputs.size(), node);
    }
    return combine(query.operator(), inputs, node, scope);
  }

  /** The result has the names of the first input, and the common type of each column. */
  static Relation combine(SetOperator operator, List<Relation> given, SqlNode node, Scope scope) {
    List<Relation> inputs = operator.byName() ? alignByName(given, node) : given;
    Relation first = inputs.getFirst();
    inputs.forEach(input -> checkWidth(first, input, operator, node));
    List<Variable> outputs = new ArrayList<>();
    for (NamedColumn column : first.columns()) {
      int position = outputs.size();
      List<Rex> values = Lists.map(inputs, input -> value(input, position));
      Type type = Coercions.commonType(values, operator.kind().name(), node);
      outputs.add(new Variable(column.name(), type));
    }
    List<Relation> converted = Lists.map(inputs, input -> convert(input, outputs, node, scope));
    Rel plan =
        new SetOperation(
            operator.kind(),
            operator.all(),
            Lists.map(converted, Relation::plan),
            Lists.map(converted, Relation::variables),
            outputs);
    return first.over(plan, outputs);
  }

  static void checkWidth(Relation first, Relation other, SetOperator operator, SqlNode node) {
    if (first.columns().size() != other.columns().size()) {
      throw Positions.error(
          SqlState.SYNTAX_ERROR,
          "The queries of this %s have %d and %d columns"
              .formatted(operator.kind(), first.columns().size(), other.columns().size()),
          node);
    }
  }

  /** Casts an input's columns to the types of the outputs. */
  static Relation convert(Relation input, List<Variable> outputs, SqlNode node, Scope scope) {
    Extension extension = new Extension(input.plan());
    List<Variable> columns = new ArrayList<>();
    for (Variable output : outputs) {
      Variable column = input.columns().get(columns.size()).variable();
      Rex cast = Coercions.cast(column, output.type(), node, scope);
      columns.add(extension.variable(cast, output.name()));
    }
    return input.over(extension.build(), columns);
  }

  private static Rex value(Relation input, int position) {
    Variable variable = input.columns().get(position).variable();
    Literal quoted = input.quoted().get(variable);
    return quoted != null ? quoted : variable;
  }

  /** Gives each input all the names, in the order of their first use. The missing ones are NULL. */
  private static List<Relation> alignByName(List<Relation> inputs, SqlNode node) {
    Map<String, String> names = new LinkedHashMap<>();
    for (Relation input : inputs) {
      input.columns().forEach(each -> names.putIfAbsent(Namespace.key(each.name()), each.name()));
    }
    return Lists.map(inputs, input -> withColumns(input, names.values(), node));
  }

  private static Relation withColumns(Relation input, Collection<String> names, SqlNode node) {
    Namespace own = Namespace.of(input.columns(), null);
    List<Variable> missing = new ArrayList<>();
    List<NamedColumn> columns = new ArrayList<>();
    for (String name : names) {
      NamedColumn column = own.find(name, node);
      if (column == null) {
        missing.add(new Variable(name, ScalarType.NULL));
      }
      columns.add(column != null ? column : new NamedColumn(name, missing.getLast()));
    }
    List<Rex> nulls = Collections.nCopies(missing.size(), Literal.nullOf(ScalarType.NULL));
    return new Relation(Project.extend(input.plan(), missing, nulls), columns, input.quoted());
  }
}
