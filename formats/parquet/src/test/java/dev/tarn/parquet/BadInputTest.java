package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;

/** Each fault gives the file's path and the cause. */
class BadInputTest extends ScanTester {
  private void assertRefused(SqlState state, String cause) {
    assertThatThrownBy(() -> read(file()))
        .hasMessageContainingAll(file().toString(), cause)
        .isInstanceOfSatisfying(TarnException.class, e -> assertThat(e.state()).isEqualTo(state));
  }

  @Test
  void filesThatAreNotParquet() throws IOException {
    assertRefused(SqlState.FILE_NOT_FOUND, "does not exist");
    Files.writeString(file(), "");
    assertRefused(SqlState.DATA_CORRUPTED, "empty");
    Files.writeString(file(), "id,name\n1,one\n2,two\n");
    assertRefused(SqlState.DATA_CORRUPTED, "not a Parquet file");
    Files.writeString(file(), "PARE and so on PARE");
    assertRefused(SqlState.NOT_SUPPORTED, "encryption");
    Files.writeString(file(), "PAR1 and so on PAR1");
    assertRefused(SqlState.DATA_CORRUPTED, "claims a length");
  }

  @Test
  void aTruncatedFile() throws IOException {
    byte[] bytes = Files.readAllBytes(Fixtures.writeIds(file(), 0, 100));
    Files.write(file(), Arrays.copyOf(bytes, bytes.length / 2));
    assertRefused(SqlState.DATA_CORRUPTED, "truncated");
  }

  @Test
  void aWrongChecksum() throws IOException {
    byte[] bytes = Files.readAllBytes(Fixtures.writeIds(file(), 0, 100));
    bytes[400]++;
    Files.write(file(), bytes);
    assertRefused(SqlState.DATA_CORRUPTED, "checksum");
  }

  @Test
  void aClaimedSizeIsNotAllocated() throws IOException {
    Fixtures.write(
        file(),
        "required int64 id;",
        writer -> writer.withCompressionCodec(CompressionCodecName.SNAPPY),
        100,
        (group, row) -> group.add(0, (long) row));
    byte[] bytes = Files.readAllBytes(file());
    PageHeader header = Util.readPageHeader(new ByteArrayInputStream(bytes, 4, bytes.length));
    ByteArrayOutputStream edited = new ByteArrayOutputStream();
    Util.writePageHeader(header.setUncompressed_page_size(Integer.MAX_VALUE), edited);
    System.arraycopy(edited.toByteArray(), 0, bytes, 4, edited.size());
    Files.write(file(), bytes);
    assertRefused(SqlState.DATA_CORRUPTED, "claims a size");
  }

  @Test
  void missingRowsAreNeverAShorterResult() throws IOException {
    Fixtures.editFooter(
        Fixtures.writeIds(file(), 0, 100),
        footer -> footer.getRow_groups().getFirst().setNum_rows(99));
    assertRefused(SqlState.DATA_CORRUPTED, "number of rows");
    Fixtures.editFooter(
        Fixtures.writeIds(file(), 0, 100),
        footer -> {
          footer.getRow_groups().getFirst().setNum_rows(101);
          Fixtures.chunk(footer, 0).setNum_values(101);
        });
    assertRefused(SqlState.DATA_CORRUPTED, "pages end before");
    Fixtures.editFooter(
        Fixtures.writeIds(file(), 0, 100), footer -> footer.getRow_groups().clear());
    assertRefused(SqlState.DATA_CORRUPTED, "fewer rows");
  }

  @Test
  void theOneCodecThatIsMissing() throws IOException {
    Fixtures.editFooter(
        Fixtures.writeIds(file(), 0, 1),
        footer -> Fixtures.chunk(footer, 0).setCodec(CompressionCodec.LZO));
    assertRefused(SqlState.NOT_SUPPORTED, "LZO");
  }

  @Test
  void aSchemaThatIsTooDeep() {
    Fixtures.write(
        file(), "optional group g {".repeat(200) + "optional int32 x;" + "}".repeat(200));
    assertRefused(SqlState.LIMIT_EXCEEDED, "nested");
  }

  @Test
  void damagedVariants() {
    String shared = "03020000" + "00";
    for (String value : List.of("", "18", "02ff", "40ffffff7f", shared.repeat(40) + "00")) {
      Fixtures.write(
          file(),
          "required group v (VARIANT(1)) { required binary metadata; required binary value; }",
          row ->
              row.addGroup(0)
                  .append("metadata", Binary.fromConstantByteArray(new byte[] {1, 0, 0}))
                  .append("value", Binary.fromConstantByteArray(HexFormat.of().parseHex(value))));
      assertRefused(SqlState.DATA_CORRUPTED, "VARIANT");
    }
  }

  @Test
  void wrongArguments() {
    assertThatThrownBy(() -> open(folder + "/*.parquet")).hasMessageContaining("no file matches");
    assertThatThrownBy(() -> open(folder)).hasMessageContaining("no data files");
    assertThatThrownBy(() -> open(42L)).hasMessageContaining("takes one argument");
    assertThatThrownBy(() -> open(folder, Map.of("file_name", true)))
        .hasMessageContainingAll("file_name", "filename");
  }
}
