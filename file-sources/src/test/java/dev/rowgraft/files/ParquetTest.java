package dev.rowgraft.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowgraft.plan.Limits;
import dev.rowgraft.plan.SourceFiles;
import dev.rowgraft.schema.DataType;
import dev.rowgraft.spi.BulkRows;
import dev.rowgraft.spi.Session;
import dev.rowgraft.spi.SessionOptions;
import dev.rowgraft.spi.Warehouse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTest extends FileFixture {
  /** One INT96 column t, whose one value starts at byte 29: nanoseconds, then a Julian day. */
  private static final String INT96 =
      "UEFSMRUAFSQVJCwVAhUAFQYVBhwAAAACAAAAAgEV/6ikCwoAAJiKJQAVBBksNQAYBnNjaGVtYRUCABUGJQIYAXQAFgIZHBkcJgAcFQYZJQYAGRgBdBUAFgIWShZKJghJHBUAFQAVAgA8KQYZJgACAAAAFkoWAiYIFkoAKCBwYXJxdWV0LWNwcC1hcnJvdyB2ZXJzaW9uIDI1LjAuMRkcHAAAAHoAAABQQVIx";

  /** From pyarrow: n decimal(76,38), and s struct of b bytes and l list of decimal(40,1). */
  private static final String WIDE_DECIMALS =
      "UEFSMRUAFUwVTCwVBBUAFQYVBhwAAAACAAAAAwH9RUJj4pfNTvy+a8l2Js8D+YZaDDzJt9f7ZtB//////xUAFRgVGCwVBBUAFQYVBhwAAAADAAAAAwIAAQAAAAEVABU+FT4sFQQVABUGFQYcAAAAAgAAAAQABAAAAAMEAAAAAAAAAAAAAAAAAAAAAAAADxUEGXw1ABgGc2NoZW1hFQQAFQ4VQBUCGAFuJQoVTBWYASxcFUwVmAEAAAA1AhgBcxUEABUMJQIYAWIANQIYAWwVAhUGTDwAAAA1BBgEbGlzdBUCABUOFSIVAhgHZWxlbWVudCUKFQIVUCxcFQIVUAAAABYEGRwZPCYAHBUOGSUGABkYAW4VABYEFnIWciYISRwVABUAFQIAPCkGGSYCAgAAACYAHBUMGSUGABkoAXMBYhUAFgQWPhY+JnpJHBUAFQAVAgA8FgIZBhk2AgACAAAAJgAcFQ4ZJQYAGUgBcwFsBGxpc3QHZWxlbWVudBUAFgQWZBZkJrgBSRwVABUAFQIAPCkmBAAZVgIAAAACAAAAFpQCFgQmCBaUAgAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMjUuMC4xGTwcAAAcAAAcAAAASQEAAFBBUjE=";

  @Test
  void keepsEveryDigitOfADecimalThatDuckDbCannotHold() {
    FileSource wide = file("t.parquet", Base64.getDecoder().decode(WIDE_DECIMALS));
    assertThat(readBothWays(wide))
        .startsWith(
            "n decimal(76,38), s struct<b bytes, l array<decimal(40,1)>>"
                + " | -12345678901234567890123456789012345678.00000000000000000000000000000000000001~{b=")
        .endsWith(", l=[1.5]} | null~null");
  }

  private FileSource parquet(String select, String options) throws SQLException {
    return parquet("t.parquet", select, options);
  }

  private FileSource int96(long nanos, int day) {
    ByteBuffer bytes =
        ByteBuffer.wrap(Base64.getDecoder().decode(INT96)).order(java.nio.ByteOrder.LITTLE_ENDIAN);
    return file("t.parquet", bytes.putLong(29, nanos).putInt(37, 2_440_588 + day).array());
  }

  /**
   * As {@link #read}, and DuckDB's own reading of the files must be the same where it is offered.
   */
  private static String readBothWays(FileSource source) {
    if (open(source, "") instanceof BulkRows rows && !rows.plainFiles().isEmpty()) {
      try (Warehouse duckDb =
              new dev.rowgraft.duckdb.DuckDbDialect().connect("jdbc:duckdb:", Map.of());
          Session session =
              duckDb.openSession(SessionOptions.of("test", "test", Limits.defaults()))) {
        session.execute("SET TimeZone = 'Europe/Oslo'");
        assertThat(loadedFromFiles(session, rows))
            .usingRecursiveComparison()
            .isEqualTo(values(rows));
      }
    }
    return read(source);
  }

  @Test
  void readsAnInt96OnlyInsideItsRange() {
    assertThat(readBothWays(int96(1000, -1)))
        .isEqualTo("t timestamp | 1969-12-31T00:00:00.000001Z");
    assertThat(readBothWays(int96(0, 2_932_896))).isEqualTo("t timestamp | 9999-12-31T00:00:00Z");
    assertThat(readBothWays(int96(1, 0))).isEqualTo("t string | 1970-01-01T00:00:00.000000001Z");
    assertThat(open(int96(1, 0), "").meantTypes()).containsEntry("t", DataType.TIMESTAMP);
    // In microseconds, the first would overflow to a day in 2022.
    assertRefused(int96(0, 213_522_982), "", "column t", "out of range");
    assertRefused(int96(-5_000_000_000_000L, -108_302_820), "", "t.parquet");
    assertRefused(int96(-1000, 0), "", "t.parquet");
  }

  @Test
  void joinsFilesWhoseTypesDiffer() throws SQLException {
    parquet(
        "a.parquet",
        "SELECT 1::INT AS id, {x: 1} AS s, DATE '2024-01-02' AS d, 1::BIGINT AS n",
        "");
    parquet(
        "b.parquet",
        "SELECT {y: 'b', X: 2.5} AS s, 2::BIGINT AS ID, TIMESTAMP '2024-01-03 10:00:00' AS d, 2.5::DOUBLE AS n, 'x' AS more",
        "");
    FileSource both = FileSource.of(folder);
    assertThat(readBothWays(both))
        .isEqualTo(
            "id int64, s struct<x decimal(20,1), y string>, d datetime, n string, more string"
                + " | 1~{x=1.0, y=null}~2024-01-02T00:00~1~null | 2~{x=2.5, y=b}~2024-01-03T10:00~2.5~x");
    assertThat(open(both, "").meantTypes()).isEqualTo(Map.of("n", DataType.decimal(38, 9)));
    parquet("c.parquet", "SELECT 3 AS s", "");
    assertRefused(both, "", "c.parquet", "column s", "int32 here");
    FileSource simple =
        both.reading(Set.of("id", "ID", "more")::contains)
            .adding(Set.of(SourceFiles.Extra.ABSENCES));
    assertThat(((BulkRows) open(simple, "")).plainFiles()).hasSize(3);
    assertThat(readBothWays(simple))
        .endsWith("| 2~null~null~null~x~false~false | null~null~null~null~null~true~true");
    csv("id\n1\n");
    assertInvalid(simple, "source.file");
  }

  @Test
  void takesAPathForNothingButAPath() throws SQLException, IOException {
    parquet("a1.parquet", "SELECT 1 AS v", "");
    parquet("SELECT 2 AS v", "");
    byte[] bytes = Files.readAllBytes(folder.resolve("t.parquet"));
    for (String name :
        List.of("a[1].parquet", "a?.parquet", "it's\n{a}\\b.parquet", "http:/x.parquet")) {
      assertThat(readBothWays(file(name, bytes))).isEqualTo("v int32 | 2");
    }
    assertThat(readBothWays(file("v=7/day=2024-01-02/a.parquet", bytes)))
        .isEqualTo("v int32, day date | 2~2024-01-02");
  }

  private FileSource parquet(String name, String select, String options) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    Path path = folder.resolve(name);
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:", settings);
        Statement statement = duckdb.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(select, path, options));
    }
    return FileSource.of(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      true                                   | bool          | true
      (-3)::TINYINT                          | int16         | -3
      4294967295::UINTEGER                   | int64         | 4294967295
      18446744073709551615::UBIGINT          | decimal(20,0) | 18446744073709551615
      1.5::FLOAT                             | float32       | 1.5
      (-1.5)::DECIMAL(9,2)                   | decimal(9,2)  | -1.50
      (-1.5)::DECIMAL(38,3)                  | decimal(38,3) | -1.500
      'Zoë'                                  | string        | Zoë
      'ab'::BLOB                             | bytes         | [97, 98]
      '00000000-0000-0001-8000-000000000002'::UUID | string  | 00000000-0000-0001-8000-000000000002
      DATE '1500-01-02'                      | date          | 1500-01-02
      TIME '01:02:03.5'                      | time          | 01:02:03.500
      TIMESTAMP '1969-12-31 23:59:59.000001' | datetime      | 1969-12-31T23:59:59.000001
      TIMESTAMPTZ '2024-01-02 03:00:00+02'   | timestamp     | 2024-01-02T01:00:00Z
      TIMESTAMP_NS '2024-01-02 03:00:00'     | datetime      | 2024-01-02T03:00
      TIMESTAMP_NS '2024-01-02 03:00:00.000000001' | string  | 2024-01-02T03:00:00.000000001
      TIMESTAMPTZ '12024-01-02 03:00:00+00'  | timestamp     | +12024-01-02T03:00:00Z
      '2024-01-02 03:00:00.000001+00'::TIMESTAMPTZ_NS | timestamp | 2024-01-02T03:00:00.000001Z
      '2024-01-02 03:00:00.000000001+00'::TIMESTAMPTZ_NS | string | 2024-01-02T03:00:00.000000001Z
      '01:02:03.5'::TIME_NS                  | time          | 01:02:03.500
      '01:02:03.000000001'::TIME_NS          | string        | 01:02:03.000000001
      TIMESTAMP_MS '2024-01-02 03:00:00.5'   | datetime      | 2024-01-02T03:00:00.500
      TIMETZ '01:02:03+00'                   | time          | 01:02:03
      '{"a": 1}'::JSON                       | json          | {"a": 1}
      [{'a, (b"': DATE '1500-01-02', 'c': 1.5}] | array<struct<"a, (b\""" date, c decimal(2,1)>> | [{a, (b"=1500-01-02, c=1.5}]
      {'t': [TIMESTAMPTZ '2024-01-02 03:00:00+02']} | struct<t array<timestamp>> | {t=[2024-01-02T01:00:00Z]}
      [TIMESTAMP_NS '2024-01-02 03:00:00.000000001'] | array<string> | [2024-01-02T03:00:00.000000001]
      [[1, NULL], [], NULL]                  | array<array<int32>> | [[1, null], [], null]
      [{'a': {'b': 'x'}}, NULL]              | array<struct<a struct<b string>>> | [{a={b=x}}, null]
      MAP {'k': 1}                           | array<struct<key string, value int32>> | [{key=k, value=1}]
      """)
  void readsEachType(String value, String type, String shown) throws SQLException {
    assertThat(readBothWays(parquet("SELECT " + value + " AS v UNION ALL SELECT NULL", "")))
        .isEqualTo("v " + type + " | " + shown + " | null");
  }

  @ParameterizedTest
  @CsvSource({"uncompressed,V1", "snappy,V1", "gzip,V2", "zstd,V2", "lz4_raw,V1", "brotli,V1"})
  void readsEachCodecOverSeveralRowGroups(String codec, String version) throws SQLException {
    FileSource source =
        parquet(
            "SELECT i, 'n' || i % 7 AS s, i / 2 AS d, [i] AS l FROM range(5000) t(i)",
            ", COMPRESSION " + codec + ", PARQUET_VERSION " + version + ", ROW_GROUP_SIZE 2048");
    assertThat(values(open(source, "")))
        .isEqualTo(
            IntStream.range(0, 5000)
                .mapToObj(i -> List.of((long) i, "n" + i % 7, i / 2.0, List.of((long) i)))
                .toList());
  }

  @Test
  void readsEmptyAndGzippedFilesAndRefusesBrokenOnes() throws SQLException, IOException {
    assertThat(read(parquet("SELECT 1 AS a WHERE false", ""))).isEqualTo("a int32");
    assertRefused(parquet("SELECT INTERVAL 1 DAY AS a", ""), "", "column a", "INTERVAL");
    assertRefused(parquet("SELECT [DATE 'infinity'] AS a", ""), "", "column a", "out of range");
    assertRefused(
        parquet("SELECT TIMESTAMP_NS 'infinity' AS a", ""), "", "column a", "out of range");
    assertInvalid(parquet("SELECT 1 AS a, 2 AS \" a\"", ""), "source.file");
    parquet("SELECT 1 AS a", "");
    byte[] bytes = Files.readAllBytes(folder.resolve("t.parquet"));
    assertThat(read(file("t.parquet.gz", gzip(bytes)))).isEqualTo("a int32 | 1");
    assertRefused(file("t.parquet", Arrays.copyOf(bytes, bytes.length - 1)), "", "cut short");
    Arrays.fill(bytes, 4, 20, (byte) 0xff);
    assertRefused(file("t.parquet", bytes), "", "damaged");
  }
}
