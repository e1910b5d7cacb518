package dev.tarn.parquet.column;

import static java.util.Objects.requireNonNull;

import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/** A page's header, and the position of its body, which lies within the file. */
record Page(PageHeader header, long body) {
  /** The entries in the levels of a data page, and 0 for any other page. */
  int valueCount() {
    DataPageHeader first = header.getData_page_header();
    DataPageHeaderV2 second = header.getData_page_header_v2();
    if (second != null) {
      return second.getNum_values();
    }
    return first == null ? 0 : first.getNum_values();
  }

  /** The encoding of a data page's values. */
  Encoding encoding() {
    DataPageHeaderV2 second = header.getData_page_header_v2();
    return requireNonNull(
        second == null
            ? requireNonNull(header.getData_page_header()).getEncoding()
            : second.getEncoding());
  }

  /** The entries of a dictionary page. */
  int dictionarySize() {
    return requireNonNull(header.getDictionary_page_header()).getNum_values();
  }
}
