package dev.tarn.iceberg;

import dev.tarn.api.table.Domain;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.lake.Pruning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Converts a scan's domains to an Iceberg expression, which the library projects through the
 * partition transforms.
 */
final class PartitionFilter {
  private static final String TRUNCATE = "truncate[";

  private final Map<Integer, Evaluator> evaluators = new HashMap<>();
  private Expression forPartitions = Expressions.alwaysTrue();
  private Expression forManifests = Expressions.alwaysTrue();

  PartitionFilter(Manifests manifests, IcebergSchema schema, Map<Integer, Domain> domains) {
    domains.forEach(
        (column, domain) -> {
          NestedField field = schema.field(column);
          List<PartitionField> transforms =
              manifests.table().specs().values().stream()
                  .flatMap(spec -> spec.getFieldsBySourceId(field.fieldId()).stream())
                  .toList();
          if (!transforms.isEmpty()
              && manifests.bindingSchemas().stream().allMatch(other -> isSameIn(other, field))) {
            add(
                field,
                schema.fields().get(column).type(),
                withWrappedValues(domain, field, transforms));
          }
        });
  }

  /** Expressions name their columns, and a name may have meant another column at another time. */
  private static boolean isSameIn(Schema other, NestedField field) {
    NestedField named = other.findField(field.name());
    return named != null && named.fieldId() == field.fieldId() && named.type().equals(field.type());
  }

  /** A superset of the rows within some domains, to test the bounds of files with. */
  static Expression rowsIn(IcebergSchema schema, Map<Integer, Domain> domains) {
    Expression all = Expressions.alwaysTrue();
    for (Map.Entry<Integer, Domain> domain : domains.entrySet()) {
      Type type = schema.fields().get(domain.getKey()).type();
      if (!type.isNested() && type != ScalarType.UUID && type != ScalarType.JSON) {
        all = Expressions.and(all, anyOf(schema.field(domain.getKey()), type, domain.getValue()));
      }
    }
    return all;
  }

  private static Expression anyOf(NestedField field, Type type, Domain domain) {
    Expression any =
        domain.containsNull() ? Expressions.isNull(field.name()) : Expressions.alwaysFalse();
    for (Domain.Range range : Pruning.fewRanges(domain)) {
      any = Expressions.or(any, within(field, type, range));
    }
    return any;
  }

  private void add(NestedField field, Type type, Domain domain) {
    Expression any = anyOf(field, type, domain);
    forPartitions = Expressions.and(forPartitions, any);
    if (type != ScalarType.UUID) {
      forManifests = Expressions.and(forManifests, any);
    }
  }

  private static Expression within(NestedField field, Type type, Domain.Range range) {
    if (range.isSingleValue()) {
      return compare(Operation.EQ, field, IcebergValues.literal(type, range.low()));
    }
    if (type == ScalarType.UUID) {
      return Expressions.alwaysTrue();
    }
    return Expressions.and(
        compare(
            range.lowIncluded() ? Operation.GT_EQ : Operation.GT,
            field,
            IcebergValues.literal(type, range.low())),
        compare(
            range.highIncluded() ? Operation.LT_EQ : Operation.LT,
            field,
            IcebergValues.literal(type, range.high())));
  }

  private static Expression compare(
      Operation operation, NestedField field, @Nullable Literal<?> literal) {
    // A literal does not bind to a fixed type of another length.
    boolean binds = literal != null && literal.to(field.type()) != null;
    return binds
        ? Expressions.predicate(operation, field.name(), literal)
        : Expressions.alwaysTrue();
  }

  /**
   * Iceberg's truncate transform wraps the lowest integers around to the highest. A domain that
   * includes such low values is therefore widened to cover both extremes. The same is done for 32
   * bits, since the column may once have been an int.
   */
  private static Domain withWrappedValues(
      Domain domain, NestedField field, List<PartitionField> transforms) {
    long width =
        transforms.stream()
            .map(partition -> partition.transform().toString())
            .filter(name -> name.startsWith(TRUNCATE))
            .mapToLong(name -> Long.parseLong(name, TRUNCATE.length(), name.length() - 1, 10))
            .max()
            .orElse(0);
    boolean isInteger =
        field.type().equals(Types.IntegerType.get()) || field.type().equals(Types.LongType.get());
    if (width == 0 || !isInteger) {
      return domain;
    }
    long low = Integer.MIN_VALUE + width;
    return domain.overlaps(null, low)
        ? domain.union(
            Domain.of(
                List.of(
                    Domain.Range.between(null, low),
                    Domain.Range.between(Integer.MAX_VALUE - 2 * width, null)),
                false))
        : domain;
  }

  /** The filter for the library's planning, which also tests it against the bounds of files. */
  Expression forManifests() {
    return forManifests;
  }

  boolean admits(FileScanTask task) {
    PartitionSpec spec = task.spec();
    return forPartitions == Expressions.alwaysTrue()
        || evaluators
            .computeIfAbsent(
                spec.specId(),
                _ ->
                    new Evaluator(
                        spec.partitionType(), Projections.inclusive(spec).project(forPartitions)))
            .eval(task.partition());
  }
}
