package dev.tarn.parquet.write;

import dev.tarn.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one leaf column of a file holds. Bounds are objects as {@link dev.tarn.api.column.Values}
 * describes them. They leave out NULL and NaN, and are null if there is none. Those of strings
 * longer than 256 bytes are shortened, and still are bounds.
 *
 * @param path the names in the file, from the top
 * @param repeated whether it is inside a list or a map
 * @param values how many there are, NULLs included
 * @param shortened whether a bound was shortened, and so is not one of the values
 */
public record LeafMetrics(
    List<String> path,
    int id,
    Type type,
    boolean repeated,
    long bytes,
    long values,
    long nulls,
    long nans,
    @Nullable Object min,
    @Nullable Object max,
    boolean shortened) {}
