package dev.rowgraft.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowgraft.plan.Rows;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypingTest extends FileFixture {
  /** A column v of these cells, which are separated by {@code ~}. */
  private FileSource column(char delimiter, String cells) {
    return csv("v\n\"" + cells.replace("~", "\"\n\"") + "\"\n").withDelimiter(delimiter);
  }

  private static String table(String type, String values) {
    return "v " + type + " | " + values.replace("~", " | ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1~-2~5.0                       | int64         | 1~-2~5
      1~1.234                        | float64       | 1.0~1.234
      1,5~1.234                      | float64       | 1.5~1234.0
      1,234.5~1,234                  | float64       | 1234.5~1234.0
      1 234,5~−2                     | float64       | 1234.5~-2.0
      1,234,567                      | int64         | 1234567
      1'234.5~12                     | float64       | 1234.5~12.0
      1.5e3~1e-2~NaN                 | float64       | 1500.0~0.01~NaN
      1~~2                           | int64         | 1~null~2
      12~007                         | string        | 12~007
      12~1E5                         | string        | 12~1E5
      +4930123456                    | string        | +4930123456
      1.5~1,5                        | string        | 1.5~1,5
      12345678901234567890123        | decimal(38,0) | 12345678901234567890123
      9007199254740993~0.5           | decimal(38,9) | 9007199254740993.000000000~0.500000000
      0.00~5.00                      | decimal(38,9) | 0E-9~5.000000000
      1.23456~2.00000                | float64       | 1.23456~2.0
      0.30000000000000004~1.5        | float64       | 0.30000000000000004~1.5
      0.10000000000000001~1.5        | decimal(38,17) | 0.10000000000000001~1.50000000000000000
      0.10000000000000001~1e-30~1e30 | float64       | 0.1~1.0E-30~1.0E30
      1.000000000000000001~1e30      | string        | 1.000000000000000001~1e30
      1 234~2,5                      | float64       | 1234.0~2.5
      110 001                        | string        | 110 001
      TRUE~false                     | bool          | true~false
      no~yes                         | string        | no~yes
      20240131                       | int64         | 20240131
      1.2.10                         | string        | 1.2.10
      01/02/2024~13/02/2024          | date          | 2024-02-01~2024-02-13
      1/2/2024~2/13/2024             | date          | 2024-01-02~2024-02-13
      2024/01/02~3 Feb 2024~May 4, 2024 | date       | 2024-01-02~2024-02-03~2024-05-04
      01/02/2024~soon                | string        | 01/02/2024~soon
      2024-02-30                     | string        | 2024-02-30
      31.01.2024 12:05 AM~2024-01-02 | datetime      | 2024-01-31T00:05~2024-01-02T00:00
      2024-01-02T03:04:05.25+02:00   | timestamp     | 2024-01-02T01:04:05.250Z
      10:30:15                       | time          | 10:30:15
      """)
  void infers(String cells, String type, String values) {
    assertThat(read(column(',', cells))).isEqualTo(table(type, values));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int16        | 007~1E3~1             | string       | 007 (a code)~1E3 (a code)~1
      int16        | 7~5.0~1e3             | int16        | 7~5~1000
      int16        | 1~70000               | int64        | 1~70000
      int64        | 1,234                 | int64        | 1234
      int64        | 1~1.234               | float64      | 1.0~1.234
      int64        | 1~0.12345678901234567891 | string    | 1~0.12345678901234567891
      int64        | 1.234,5~1e3~n/a       | string       | 1234.5~1000~n/a
      int64        | 9223372036854775808   | decimal(19,0) | 9223372036854775808
      decimal(5,2) | 1,5~-999              | decimal(5,2) | 1.50~-999.00
      decimal(5,2) | 1.005~10.5            | decimal(6,3) | 1.005~10.500
      float32      | 0.1~-inf              | float32      | 0.1~-Infinity
      float32      | 1e300                 | float64      | 1.0E300
      float64      | 1e999                 | string       | 1e999
      string       | 1,234~ 5.0~01/02/24   | string       | 1,234~ 5.0~01/02/24
      string(2)    | ab~😀😀               | string(2)    | ab~😀😀
      string(2)    | abc                   | string       | abc
      bool         | Y~no~1                | bool         | true~false~true
      bool         | Y~maybe               | string       | true~maybe
      date         | 20240131~2024-01-02 00:00 | date     | 2024-01-31~2024-01-02
      date         | 2024-01-02 10:00      | datetime     | 2024-01-02T10:00
      date         | 31/01/2024~30/02/2024 | string       | 2024-01-31~30/02/2024
      timestamp    | 2024-01-02 10:00      | timestamp    | 2024-01-02T10:00:00Z
      timestamp    | 2024-01-02 10:00:00.1234567Z | string | 2024-01-02T10:00:00.1234567Z
      time         | 1:05 pm               | time         | 13:05
      bytes        | AQI=                  | bytes        | [1, 2]
      json         | [1]~null              | json         | [1]~null
      json         | [1]~[                 | string       | [1]~[
      array<int32> | [1,2]                 | array<int32> | [1, 2]
      """)
  void followsTheTarget(String wanted, String cells, String type, String values) {
    assertThat(read(column(',', cells), "v " + wanted)).isEqualTo(table(type, values));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      dd/MM/yyyy     | 1/02/2024          | date     | 2024-02-01
      mm/dd/yyyy     | 01/02/2024         | date     | 2024-01-02
      DD.MM.YY       | 01.02.99~01.02.24  | date     | 1999-02-01~2024-02-01
      %d/%m/%Y %H:%M | 01/02/2024 09:30   | datetime | 2024-02-01T09:30
      MM/dd/yyyy     | 01/02/2024 09:30   | datetime | 2024-01-02T09:30
      ddMMyyyy       | 01022024           | date     | 2024-02-01
      dd/MM/yyyy     | 1/2/2024~2024-01-02 | date    | 2024-02-01~2024-01-02
      """)
  void obeysDateFormat(String pattern, String cells, String type, String values) {
    assertThat(read(column(',', cells).withDateFormat(pattern))).isEqualTo(table(type, values));
  }

  @Test
  void asksWhenTwoReadingsFit() {
    assertRefused(column(',', "01/01/2024~01/02/2024"), "", "line 3", "01/02/2024", "date-format");
    assertRefused(column(',', "01/02/24"), "v date", "line 2", "date-format");
    assertRefused(column(',', "01/02/24"), "", "line 2", "four-digit year", "date-format");
    assertRefused(
        column(',', "13/01/2024~01/13/2024"), "v date", "line 2", "line 3", "date-format");
    assertRefused(column(',', "1,234"), "", "line 2", "1,234", "decimal-separator");
    assertRefused(column(',', "1,5~1.5"), "v float64", "line 3", "decimal-separator");
    assertRefused(csv("a\tb\n1,5\t1.234\n"), "", "1.234", "decimal-separator");
    FileSource points = column(';', "7~1.234");
    assertRefused(points, "v int64", "line 3", "1.234", "decimal-separator");
    assertThat(read(points.withDecimalSeparator(','))).isEqualTo(table("int64", "7~1234"));
    assertThat(read(points.withDecimalSeparator('.'))).isEqualTo(table("float64", "7.0~1.234"));
  }

  @Test
  void roundsNoLateValueToTheTargetsType() {
    Rows rows = open(csv("a,b\n" + "1,1\n".repeat(60_000) + "1.6,n/a\n"), "a int64, b int64");
    assertThat(values(rows).get(60_000)).containsExactly(1.6, "n/a");
  }

  @Test
  void letsTheLastRowDecide() {
    Rows rows =
        open(csv("a,b,c\n" + "1,1,01/02/2024\n".repeat(60_000) + "01234,1.6,01/13/2024\n"), "");
    assertThat(values(rows).get(0)).containsExactly("1", 1.0, LocalDate.of(2024, 1, 2));
  }
}
