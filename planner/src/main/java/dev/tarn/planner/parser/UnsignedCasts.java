package dev.tarn.planner.parser;

import dev.tarn.planner.parser.ExpressionSyntax.Cast;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An unsigned type stands for the next wider signed one, so a cast to it needs a check of the range
 * as well.
 */
final class UnsignedCasts {
  private static final Map<String, String> BITS =
      Map.of("utinyint", "8", "usmallint", "16", "uinteger", "32", "ubigint", "64");

  private UnsignedCasts() {}

  /** The node of a cast whose type is written in the tokens from {@code first} to {@code last}. */
  static SqlNode check(Cast cast, Token first, Token last, SqlParserPos position) {
    SqlNode node = Nodes.of(cast, position);
    String bits = bits(first);
    if (bits != null) {
      String function = cast.lenient() ? "try_check_unsigned" : "check_unsigned";
      return Nodes.operation(function, position, node, Nodes.number(bits, position));
    }
    for (Token token = first; token != last; token = token.next) {
      if (bits(token.next) != null) {
        throw SyntaxErrors.unsupported("A cast to an unsigned type in a struct or map", position);
      }
    }
    return node;
  }

  private static @Nullable String bits(Token token) {
    return BITS.get(token.image.replace("\"", "").toLowerCase(Locale.ROOT));
  }
}
