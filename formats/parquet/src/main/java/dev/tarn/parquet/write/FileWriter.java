package dev.tarn.parquet.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.compression.Codec;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.Urls;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;

/** Lays out one file: its row groups as they come, then the page index and the footer. */
final class FileWriter implements AutoCloseable {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  /**
   * The writer's name and version. parquet-java ignores string statistics unless it has this form.
   */
  private static final String CREATED_BY = "tarn version 1";

  private final NewFile file;
  private final FileSchema schema;
  private final CompressionCodec codec;
  private final Map<String, String> keyValues;
  private final Allocator memory;
  private final MetadataBuffer columnIndexes;
  private final MetadataBuffer offsetIndexes;

  /**
   * The serialized metadata of each row group. Its index offsets are still relative to the starts
   * of {@link #columnIndexes} and {@link #offsetIndexes}.
   */
  private final MetadataBuffer groups;

  private final List<Long> groupPlaces = new ArrayList<>();
  private final List<Long> groupOffsets = new ArrayList<>();
  private final long[] leafBytes;
  private long rowCount;
  private final List<Summary> totals;

  FileWriter(NewFile file, FileSchema schema, WriteOptions options, Allocator parent) {
    this.file = file;
    memory = parent.pageable();
    columnIndexes = new MetadataBuffer(memory);
    offsetIndexes = new MetadataBuffer(memory);
    groups = new MetadataBuffer(memory);
    leafBytes = new long[schema.leaves().size()];
    this.schema = schema;
    keyValues = options.keyValues();
    Codec compression = options.codec();
    codec =
        compression == null
            ? CompressionCodec.UNCOMPRESSED
            : CompressionCodec.valueOf(compression.name());
    totals = schema.leaves().stream().map(_ -> new Summary()).toList();
  }

  long size() {
    return file.position();
  }

  /** Adds a row group of sealed chunks. */
  void append(List<ChunkWriter> columns, long rows) {
    start();
    long start = file.position();
    List<ColumnChunk> written = new ArrayList<>();
    for (ChunkWriter column : columns) {
      int leaf = written.size();
      written.add(append(column, totals.get(leaf)));
      leafBytes[leaf] += metadata(written.getLast()).getTotal_compressed_size();
    }
    long rawBytes =
        written.stream().mapToLong(chunk -> metadata(chunk).getTotal_uncompressed_size()).sum();
    RowGroup group =
        new RowGroup(written, rawBytes, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(file.position() - start);
    groupPlaces.add(groups.add(Thrift.bytes(group)));
    groupOffsets.add(start);
    rowCount += rows;
  }

  private void start() {
    if (file.position() == 0) {
      file.write(MAGIC);
    }
  }

  private ColumnChunk append(ChunkWriter column, Summary total) {
    long start = file.position();
    List<PageLocation> locations = new ArrayList<>();
    Summary summary = new Summary();
    Iterator<PagePacker.Packed> packed = column.packed.iterator();
    if (column.hasDictionary()) {
      file.write(packed.next().bytes());
    }
    long row = 0;
    for (ChunkWriter.Page page : column.pages) {
      MemorySegment bytes = packed.next().bytes();
      locations.add(new PageLocation(file.position(), (int) bytes.byteSize(), row));
      file.write(bytes);
      row += page.rows;
      summary.add(page.summary);
    }
    total.add(summary);

    Encoding encoding = column.hasDictionary() ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    ColumnMetaData metadata =
        new ColumnMetaData(
            column.leaf.format().physical(),
            Stream.of(Encoding.PLAIN, Encoding.RLE, encoding).distinct().toList(),
            column.leaf.path(),
            codec,
            summary.entries,
            column.packed.stream().mapToLong(PagePacker.Packed::rawBytes).sum(),
            file.position() - start,
            locations.getFirst().getOffset());
    metadata.setStatistics(statistics(summary));
    if (column.hasDictionary()) {
      metadata.setDictionary_page_offset(start);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
    }
    metadata.addToEncoding_stats(
        new PageEncodingStats(PageType.DATA_PAGE, encoding, locations.size()));
    ColumnChunk chunk = new ColumnChunk(0).setMeta_data(metadata);
    byte[] bounds = columnIndex(column.pages);
    if (bounds != null) {
      chunk.setColumn_index_offset(columnIndexes.add(bounds)).setColumn_index_length(bounds.length);
    }
    byte[] offsets = Thrift.bytes(new OffsetIndex(locations));
    return chunk
        .setOffset_index_offset(offsetIndexes.add(offsets))
        .setOffset_index_length(offsets.length);
  }

  /**
   * Many readers assume that the bounds cover NaN, so no bounds are written if any value is NaN.
   */
  private static Statistics statistics(Summary summary) {
    Statistics statistics = new Statistics().setNull_count(summary.nulls);
    Bound min = summary.min();
    Bound max = summary.max();
    if (min != null && max != null && summary.nans == 0) {
      statistics.setMin_value(min.plain()).setIs_min_value_exact(min.exact());
      statistics.setMax_value(max.plain()).setIs_max_value_exact(max.exact());
    }
    return statistics;
  }

  /** The serialized column index, or null if some page has values but no bounds. */
  private static byte @Nullable [] columnIndex(List<ChunkWriter.Page> pages) {
    ColumnIndex index = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);
    for (ChunkWriter.Page page : pages) {
      Statistics statistics = statistics(page.summary);
      if (page.values() > 0 && !statistics.isSetMin_value()) {
        return null;
      }
      index.addToNull_pages(page.values() == 0);
      index.addToNull_counts(page.summary.nulls);
      index.addToMin_values(
          ByteBuffer.wrap(Objects.requireNonNullElse(statistics.getMin_value(), new byte[0])));
      index.addToMax_values(
          ByteBuffer.wrap(Objects.requireNonNullElse(statistics.getMax_value(), new byte[0])));
    }
    return Thrift.bytes(index);
  }

  /** Ends the file, and makes it visible. */
  WrittenFile commit() {
    start();
    long columnIndexStart = file.position();
    file.write(columnIndexes.bytes());
    long offsetIndexStart = file.position();
    file.write(offsetIndexes.bytes());
    long footerStart = file.position();
    // The footer is written as it is made, so only one row group is on the heap at a time.
    List<RowGroup> placed =
        new AbstractList<>() {
          @Override
          public int size() {
            return groupPlaces.size();
          }

          @Override
          public RowGroup get(int index) {
            return group(index, columnIndexStart, offsetIndexStart);
          }
        };
    FileMetaData footer =
        new FileMetaData(1, schema.elements(), rowCount, placed)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(totals.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    keyValues.forEach(
        (key, value) -> footer.addToKey_value_metadata(new KeyValue(key).setValue(value)));
    Thrift.write(footer, file);
    long length = file.position() - footerStart;
    if (length > Footer.LARGEST_BYTES) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED,
          "Cannot write '%s': its footer would be larger than 256 MB. A larger row_group_size or memory_limit gives fewer row groups"
              .formatted(Urls.shown(file.location())));
    }
    file.write(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt((int) length)
            .put(MAGIC)
            .array());
    memory.close();
    List<LeafMetrics> metrics = IntStream.range(0, totals.size()).mapToObj(this::metrics).toList();
    return new WrittenFile(file.commit(), rowCount, groupOffsets, metrics);
  }

  private RowGroup group(int index, long columnIndexStart, long offsetIndexStart) {
    long start = groupPlaces.get(index);
    long end =
        index + 1 < groupPlaces.size() ? groupPlaces.get(index + 1) : groups.bytes().byteSize();
    RowGroup group =
        Thrift.read(new RowGroup(), groups.bytes().asSlice(start, end - start).toArray(Slots.BYTE));
    for (ColumnChunk chunk : Objects.requireNonNull(group.getColumns())) {
      if (chunk.isSetColumn_index_offset()) {
        chunk.setColumn_index_offset(columnIndexStart + chunk.getColumn_index_offset());
      }
      chunk.setOffset_index_offset(offsetIndexStart + chunk.getOffset_index_offset());
    }
    return group;
  }

  private LeafMetrics metrics(int index) {
    Leaf leaf = schema.leaves().get(index);
    Summary total = totals.get(index);
    return new LeafMetrics(
        leaf.path(),
        leaf.field().id(),
        leaf.field().type(),
        leaf.maxRepetition() > 0,
        leafBytes[index],
        total.entries,
        total.nulls,
        total.nans,
        valueOf(total.min()),
        valueOf(total.max()),
        Stream.of(total.min(), total.max()).anyMatch(bound -> bound != null && !bound.exact()));
  }

  private static @Nullable Object valueOf(@Nullable Bound bound) {
    return bound == null ? null : bound.value();
  }

  private static ColumnMetaData metadata(ColumnChunk chunk) {
    return Objects.requireNonNull(chunk.getMeta_data());
  }

  /** Discards the file unless it was committed. */
  @Override
  public void close() {
    file.close();
    memory.close();
  }
}
