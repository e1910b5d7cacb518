package dev.tarn.planner.parser;

import dev.tarn.api.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of string literals. */
final class Strings {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|((?:u\\p{XDigit}{4}(?:\\\\u[dD][c-fC-F]"
              + "\\p{XDigit}{2})?))|U(\\p{XDigit}{8})|(.))",
          Pattern.DOTALL);

  private Strings() {}

  static String value(Token token) {
    String image = token.image;
    return switch (token.kind) {
      case Grammar.DOLLAR_STRING -> image.substring(2, image.length() - 2);
      case Grammar.ESCAPED_STRING -> unescape(image.substring(2, image.length() - 1), token);
      default -> image.substring(1, image.length() - 1).replace("''", "'");
    };
  }

  /** Octal and hexadecimal escapes are bytes, so the text is put together in UTF-8. */
  private static String unescape(String text, Token token) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(text);
    int copied = 0;
    try {
      for (; escape.find(); copied = escape.end()) {
        bytes.writeBytes(utf8(text.substring(copied, escape.start())));
        bytes.writeBytes(bytesOf(escape));
      }
      bytes.writeBytes(utf8(text.substring(copied)));
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes.toByteArray()))
          .toString();
    } catch (CharacterCodingException | IllegalArgumentException _) {
      throw Positions.error(
          SqlState.INVALID_ESCAPE_SEQUENCE,
          "The escapes in this string do not give Unicode text",
          Nodes.position(token));
    }
  }

  private static byte[] bytesOf(Matcher escape) {
    if (escape.group(1) != null) {
      return new byte[] {(byte) Integer.parseInt(escape.group(1), 8)};
    }
    if (escape.group(2) != null) {
      return new byte[] {(byte) Integer.parseInt(escape.group(2), 16)};
    }
    if (escape.group(3) != null) {
      String digits = escape.group(3).substring(1).replace("\\u", "");
      return utf8(new String(HexFormat.of().parseHex(digits), StandardCharsets.UTF_16BE));
    }
    if (escape.group(4) != null) {
      return utf8(Character.toString(Integer.parseInt(escape.group(4), 16)));
    }
    String character = Objects.requireNonNullElse(escape.group(5), "'");
    return utf8("bfnrt".contains(character) ? escape.group().translateEscapes() : character);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
