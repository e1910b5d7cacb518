package dev.tarn.parquet.write;

import dev.tarn.compression.Codec;
import dev.tarn.storage.NewFile;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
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
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Lays out one file: its row groups as they come, then the page index and the footer. */
final class FileWriter implements AutoCloseable {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  /** The writer's revision, in the form without which parquet-java distrusts bounds of strings. */
  private static final String CREATED_BY = "tarn version 1";

  private record Indexed(ColumnChunk chunk, byte @Nullable [] columnIndex, byte[] offsetIndex) {}

  private final NewFile file;
  private final FileSchema schema;
  private final CompressionCodec codec;
  private final List<RowGroup> groups = new ArrayList<>();
  private final List<Indexed> chunks = new ArrayList<>();
  private final List<Summary> totals;

  FileWriter(NewFile file, FileSchema schema, @Nullable Codec codec) {
    this.file = file;
    this.schema = schema;
    this.codec =
        codec == null ? CompressionCodec.UNCOMPRESSED : CompressionCodec.valueOf(codec.name());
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
      written.add(append(column, totals.get(written.size())));
    }
    long rawBytes =
        written.stream().mapToLong(chunk -> metadata(chunk).getTotal_uncompressed_size()).sum();
    groups.add(
        new RowGroup(written, rawBytes, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(file.position() - start));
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
    chunks.add(
        new Indexed(
            chunk,
            columnIndex(column.pages),
            Thrift.bytes(new OffsetIndex(locations), Util::writeOffsetIndex)));
    return chunk;
  }

  /** Many readers take bounds to cover NaN, so values with a NaN among them get none. */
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

  /** Null if some page has values and no bounds. */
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
    return Thrift.bytes(index, Util::writeColumnIndex);
  }

  /** Ends the file, and makes it visible. */
  WrittenFile commit() {
    start();
    var tail = new ByteArrayOutputStream();
    for (Indexed indexed : chunks) {
      byte[] index = indexed.columnIndex();
      if (index != null) {
        indexed
            .chunk()
            .setColumn_index_offset(file.position() + tail.size())
            .setColumn_index_length(index.length);
        tail.writeBytes(index);
      }
    }
    for (Indexed indexed : chunks) {
      indexed
          .chunk()
          .setOffset_index_offset(file.position() + tail.size())
          .setOffset_index_length(indexed.offsetIndex().length);
      tail.writeBytes(indexed.offsetIndex());
    }
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    FileMetaData metadata =
        new FileMetaData(1, schema.elements(), rows, groups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(totals.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    byte[] footer = Thrift.bytes(metadata, Util::writeFileMetaData);
    tail.writeBytes(footer);
    tail.writeBytes(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(footer.length)
            .put(MAGIC)
            .array());
    file.write(tail.toByteArray());
    List<LeafMetrics> metrics = IntStream.range(0, totals.size()).mapToObj(this::metrics).toList();
    return new WrittenFile(
        file.commit(), rows, groups.stream().map(RowGroup::getFile_offset).toList(), metrics);
  }

  private LeafMetrics metrics(int index) {
    Leaf leaf = schema.leaves().get(index);
    Summary total = totals.get(index);
    long bytes = 0;
    for (int chunk = index; chunk < chunks.size(); chunk += totals.size()) {
      bytes += metadata(chunks.get(chunk).chunk()).getTotal_compressed_size();
    }
    return new LeafMetrics(
        leaf.path(),
        leaf.field().id(),
        leaf.field().type(),
        leaf.maxRepetition() > 0,
        bytes,
        total.entries,
        total.nulls,
        total.nans,
        valueOf(total.min()),
        valueOf(total.max()));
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
  }
}
