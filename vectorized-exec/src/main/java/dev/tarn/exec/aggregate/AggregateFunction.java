package dev.tarn.exec.aggregate;

import dev.tarn.api.type.Type;
import java.util.List;

/**
 * An aggregate function for given argument types.
 *
 * @param argumentTypes the types that the arguments must be cast to
 */
public record AggregateFunction(String name, List<Type> argumentTypes, Type resultType) {}
