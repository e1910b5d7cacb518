package dev.tarn.parquet.column;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.Extents;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.encoding.HybridDecoder;
import dev.tarn.parquet.encoding.PlainDecoder;
import dev.tarn.parquet.encoding.Transcoder;
import dev.tarn.parquet.encoding.ValueFormat;
import dev.tarn.parquet.metadata.Node;
import java.util.Objects;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Splits the bodies of one column's data pages into levels and values, and picks their decoders.
 */
final class PageOpener {
  private final Node.Leaf leaf;
  private final Extents extents;
  private final PageBuffer bodies;
  private final PageBuffer transcoded;
  private final Transcoder transcoder;

  PageOpener(Node.Leaf leaf, ReadContext context) {
    this.leaf = leaf;
    extents = context.workspace().extents;
    bodies = new PageBuffer(context.memory());
    transcoded = new PageBuffer(context.memory());
    transcoder = new Transcoder(context.memory(), transcoded::next);
  }

  /** Where the next body is to be loaded. */
  PageBuffer bodies() {
    return bodies;
  }

  void releaseEarlierPages() {
    bodies.release();
    transcoded.release();
  }

  /**
   * Opens a page.
   *
   * @param dictionary what the page's values are indexes into, if they are
   */
  DataPage open(Page page, ByteCursor body, @Nullable Dictionary dictionary) {
    int mostRepetition = leaf.place().repetition();
    int mostDefinition = leaf.place().defined();
    int count = page.valueCount();
    HybridDecoder repetitions;
    HybridDecoder definitions;
    DataPageHeaderV2 second = page.header().getData_page_header_v2();
    if (second != null) {
      repetitions = levels(body.split(second.getRepetition_levels_byte_length()), mostRepetition);
      definitions = levels(body.split(second.getDefinition_levels_byte_length()), mostDefinition);
    } else {
      DataPageHeader first = Objects.requireNonNull(page.header().getData_page_header());
      repetitions = levels(body, first.getRepetition_level_encoding(), count, mostRepetition);
      definitions = levels(body, first.getDefinition_level_encoding(), count, mostDefinition);
    }
    boolean allDefined = definitions == null || definitions.repeats(mostDefinition, count);
    return new DataPage(
        repetitions,
        allDefined ? null : definitions,
        values(body, page.encoding(), count, dictionary));
  }

  private static @Nullable HybridDecoder levels(ByteCursor levels, int most) {
    return most == 0 ? null : new HybridDecoder(levels, width(most));
  }

  private static @Nullable HybridDecoder levels(
      ByteCursor body, @Nullable Encoding encoding, int count, int most) {
    if (most == 0) {
      return null;
    }
    return switch (encoding) {
      case RLE -> levels(body.split(body.readInt()), most);
      case BIT_PACKED -> Transcoder.oldLevels(body, count, width(most));
      case null, default ->
          throw FormatException.unsupported("the encoding " + encoding + " for levels");
    };
  }

  private static int width(int most) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(most);
  }

  private DataPage.Contents values(
      ByteCursor body, Encoding encoding, int count, @Nullable Dictionary dictionary) {
    if (dictionary != null) {
      return new DataPage.Indexes(indexes(body, encoding), dictionary);
    }
    // A page of only NULLs may have no bytes at all, whatever its encoding.
    if (encoding == Encoding.PLAIN || body.remaining() == 0) {
      return new DataPage.Plain(new PlainDecoder(body, leaf.format(), extents), bodies);
    }
    int width = leaf.format().width();
    ByteCursor plain =
        switch (encoding) {
          case DELTA_BINARY_PACKED -> transcoder.deltaIntegers(body, count, width);
          case DELTA_LENGTH_BYTE_ARRAY -> transcoder.deltaStrings(body, count, width, false);
          case DELTA_BYTE_ARRAY -> transcoder.deltaStrings(body, count, width, true);
          case BYTE_STREAM_SPLIT -> transcoder.splitStreams(body, width);
          default -> throw unsupported(encoding);
        };
    return new DataPage.Plain(new PlainDecoder(plain, leaf.format(), extents), transcoded);
  }

  private HybridDecoder indexes(ByteCursor body, Encoding encoding) {
    if (body.remaining() == 0) {
      return new HybridDecoder(body, 0);
    }
    if (leaf.format().kind() != ValueFormat.Kind.BOOLEAN) {
      int width = body.readByte();
      return new HybridDecoder(body, width);
    }
    return switch (encoding) {
      case PLAIN -> HybridDecoder.packed(body.split(body.remaining()), 1);
      case RLE -> new HybridDecoder(body.split(body.readInt()), 1);
      default -> throw unsupported(encoding);
    };
  }

  private FormatException unsupported(Encoding encoding) {
    return FormatException.unsupported(
        "the encoding " + encoding + " for values of type " + leaf.type());
  }
}
