package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files whose dates and timestamps were counted by {@link GregorianCalendar}. */
class LegacyCalendarTest extends ScanTester {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private static final List<LocalDateTime> TIMES =
      Stream.of(
              "-0500-06-01T00:00",
              "0001-01-01T00:00",
              "0100-02-28T23:59:59.999",
              "0100-03-01T00:00",
              "1000-02-28T23:30",
              "1000-03-01T00:30",
              "1500-03-01T12:00",
              "1582-10-04T23:59:59",
              "1582-10-15T00:00",
              "1850-01-01T00:00:00.001",
              "1899-12-30T12:00",
              "1950-07-01T12:00",
              "2020-05-17T01:02:03")
          .map(LocalDateTime::parse)
          .toList();

  private static long legacyMillis(LocalDateTime time, ZoneId zone) {
    GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
    calendar.clear();
    calendar.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return calendar.getTimeInMillis() + time.getNano() / 1_000_000;
  }

  private static void fill(Group row, LocalDateTime time, ZoneId zone) {
    long millis = legacyMillis(time, zone);
    int day = (int) Math.floorDiv(legacyMillis(time, ZoneOffset.UTC), MILLIS_PER_DAY);
    row.append("day", day).append("micros", millis * 1000).append("millis", millis);
    row.add(
        "old",
        new NanoTime(
            (int) Math.floorDiv(millis, MILLIS_PER_DAY) + 2_440_588,
            Math.floorMod(millis, MILLIS_PER_DAY) * 1_000_000));
    row.append("local", time.toInstant(ZoneOffset.UTC).toEpochMilli());
    row.addGroup("nested").append("days", day).append("at", millis);
  }

  /** Writes each time twice in a page, with a row of NULLs last, and four pages in a row group. */
  private void write(Map<String, String> marks, ZoneId zone, boolean dictionaries) {
    Fixtures.write(
        file(),
        """
        optional int32 day (DATE); optional int64 micros (TIMESTAMP(MICROS,true));
        optional int64 millis (TIMESTAMP(MILLIS,true)); optional int96 old;
        optional int64 local (TIMESTAMP(MILLIS,false));
        optional group nested { repeated int32 days (DATE); optional int64 at (TIMESTAMP(MILLIS,true)); }
        """,
        writer ->
            writer
                .withExtraMetaData(marks)
                .withDictionaryEncoding(dictionaries)
                .withBloomFilterEnabled(true)
                .withMaxBloomFilterBytes(64)
                .withPageRowCountLimit(2)
                .withRowGroupRowCountLimit(8),
        2 * TIMES.size() + 1,
        (row, index) -> {
          if (index < 2 * TIMES.size()) {
            fill(row, TIMES.get(index / 2), zone);
          }
        });
  }

  private static Map<String, String> marks(String text) {
    Map<String, String> marks = new HashMap<>();
    for (String mark : text.replace("spark.", "org.apache.spark.").split(" ", -1)) {
      marks.put(mark.split("=", -1)[0], mark.substring(mark.indexOf('=') + 1));
    }
    return marks;
  }

  @ParameterizedTest
  @CsvSource({
    "UTC, true, true",
    "America/Los_Angeles, true, false",
    "Asia/Kolkata, true, true",
    "Europe/Paris, false, false"
  })
  void valuesAreThoseThatTheWriterSawAndAreNotPrunedAway(
      ZoneId writer, boolean namesZone, boolean dictionaries) {
    zone = namesZone ? ZoneId.of("Asia/Tokyo") : writer;
    write(
        marks(
            namesZone
                ? "spark.version=4.0.0 spark.legacyDateTime= spark.legacyINT96= spark.timeZone="
                    + writer
                : "spark.version=2.4.8"),
        writer,
        dictionaries);
    List<List<Object>> rows = rows(open(file()));
    assertThat(rows.getLast()).containsOnlyNulls();
    for (int i = 0; i < TIMES.size(); i++) {
      LocalDateTime time = TIMES.get(i);
      LocalDate day = time.toLocalDate();
      Instant instant = time.atZone(writer).toInstant();
      List<Object> expected =
          List.of(
              day,
              instant,
              instant,
              LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
              time,
              List.of(List.of(day), instant));
      assertThat(rows.get(2 * i)).isEqualTo(expected);
      for (int column = 0; column < 4; column++) {
        Object value = expected.get(column);
        assertThat(rows(open(file()), TestFilter.equal(column, value)))
            .containsExactly(expected, expected);
        assertThat(rows(open(file()), TestFilter.below(column, value))).hasSize(2 * i);
        assertThat(rows(open(file()), TestFilter.above(column, value)))
            .hasSize(2 * (TIMES.size() - i - 1));
      }
    }
    read(file(), TestFilter.equal(0, TIMES.getLast().toLocalDate()));
    assertThat(figures).containsEntry("row groups read", 1L);
  }

  /** The names of the columns in which the first day of the year 1 is read as that day. */
  private String converted() {
    List<Object> row = rows(open(file())).get(2);
    List<String> names = new ArrayList<>();
    for (int column = 0; column < 4; column++) {
      if (row.get(column).toString().startsWith("0001-01-01")) {
        names.add(open(file()).columns().get(column).name());
      }
    }
    return String.join(" ", names);
  }

  @ParameterizedTest
  @CsvSource({
    "spark.version=2.4.5, day micros millis old",
    "spark.version=3.0.3, old",
    "spark.version=3.0.3 spark.legacyDateTime=, day micros millis old",
    "spark.version=3.1.0, ''",
    "spark.version=10.0.0, ''",
    "spark.version=3.5.1 spark.legacyDateTime=, day micros millis",
    "spark.version=3.5.1 spark.legacyINT96=, old",
    "spark.sql.parquet.row.metadata={}, ''",
    "writer.date.proleptic=false writer.time.zone=Asia/Tokyo, day old",
    "writer.date.proleptic=true writer.time.zone=UTC, old",
    "writer.time.zone=UTC, old",
    "other=1, ''"
  })
  void theMarksSayWhichColumnsAreConverted(String marks, String columns) {
    write(marks(marks), ZoneOffset.UTC, true);
    assertThat(converted()).isEqualTo(columns);
  }

  @ParameterizedTest
  @CsvSource({
    "spark.sql.parquet.row.metadata={}, parquet-mr version 1.8.3 (build a), day micros millis old",
    "writer.time.zone=UTC, parquet-mr-trino version 450, ''"
  })
  void theWriterDecidesWhereMarksDoNot(String marks, String writer, String columns)
      throws IOException {
    write(marks(marks), ZoneOffset.UTC, true);
    Fixtures.editFooter(file(), footer -> footer.setCreated_by(writer));
    assertThat(converted()).isEqualTo(columns);
  }

  @Test
  void anUnknownZoneFailsOnlyTheValuesThatNeedIt() {
    write(marks("spark.legacyDateTime= spark.timeZone=Nowhere"), ZoneOffset.UTC, true);
    assertThatThrownBy(() -> read(file())).hasMessageContainingAll("\"micros\"", "\"Nowhere\"");
    assertThat(rows(open(file()), TestFilter.above(0, LocalDate.EPOCH))).hasSize(2);
  }
}
