package dev.tarn.cli.shell;

import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours keywords, literals and comments as they are typed. */
final class SqlHighlighter implements Highlighter {
  @Override
  public AttributedString highlight(LineReader reader, String text) {
    AttributedStringBuilder styled = new AttributedStringBuilder();
    int at = 0;
    for (SqlToken token : SqlToken.split(text)) {
      styled.append(text.substring(at, token.start()));
      styled.append(token.text().replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?"), style(token));
      at = token.end();
    }
    return styled.append(text.substring(at)).toAttributedString();
  }

  private static AttributedStyle style(SqlToken token) {
    AttributedStyle plain = AttributedStyle.DEFAULT;
    return switch (token.kind()) {
      case COMMENT -> plain.faint();
      case STRING -> plain.foreground(AttributedStyle.GREEN);
      case NUMBER -> plain.foreground(AttributedStyle.MAGENTA);
      case WORD, QUOTED_NAME, SYMBOL ->
          token.isKeyword() ? plain.bold().foreground(AttributedStyle.BLUE) : plain;
    };
  }
}
