package dev.tarn.engine.statement;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.exec.write.WriteOperator;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.parser.WriteCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** COPY TO. */
record CopyHandler(StatementContext context, QueryCompiler compiler) {
  StatementResult copy(WriteCommand.Copy copy) {
    String location = copy.location();
    context.storage().checkWritable(location);
    Map<String, String> options = new LinkedHashMap<>(copy.options());
    String format = options.remove("format");
    if (format == null
        ? !location.toLowerCase(Locale.ROOT).endsWith(".parquet")
        : !format.equalsIgnoreCase("parquet")) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED,
          format == null
              ? "COPY needs the option (FORMAT parquet), or a name that ends in .parquet"
              : "COPY to the format " + format + " is not supported: it writes only parquet");
    }
    String groupRows =
        Objects.requireNonNullElse(
            options.remove("row_group_size"), String.valueOf(WriteOperator.PART_ROWS));
    if (!groupRows.matches("[1-9][0-9]{0,8}")) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE,
          "The option row_group_size must be a whole number from 1 to 999999999");
    }
    QueryPlan query = compiler.compile(copy.query(), List.of());
    TableDefinition table =
        TableDefinitions.of(query.fields(), Set.of(), copy.partitioning(), location, options);
    return new StatementResult.Count(
        WriteRunner.run(
            context,
            memory -> context.tableFunctions().create("parquet", location, table, memory),
            query.operator(),
            WriteRequest.Kind.APPEND,
            Long.parseLong(groupRows)));
  }
}
