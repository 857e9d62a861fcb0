package dev.rowgraft.spi;

import dev.rowgraft.schema.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A local file that has only one reading: UTF-8 text with no blank line between its rows and one
 * {@link Spelling} in each column, or Parquet.
 *
 * @param path absolute, and with none of the characters {@code *?[}
 */
public record PlainFile(Path path, long rows, Form form) {
  /** The kinds of file. */
  public enum Format {
    /** A quote inside a quoted cell is doubled, and an unquoted empty cell is NULL. */
    DELIMITED,
    /** One object a line, with no arrays or objects inside. */
    JSON_LINES,
    PARQUET
  }

  /** How a column's text spells its values. */
  public enum Spelling {
    /** Numbers as in JSON, and dates and times as in ISO 8601. */
    STANDARD,
    /** Such as {@code 1234,5}. */
    DECIMAL_COMMA,
    /** Such as {@code 31.1.2024}, with points, slashes or hyphens. */
    DAY_FIRST,
    /** Such as {@code 1/31/2024}, likewise. */
    MONTH_FIRST
  }

  /**
   * How a file holds its rows. Files of one form can be read together.
   *
   * @param skip the lines above the first row of a delimited file
   * @param fields all that the file has, in its order
   * @param constants by their places in a row, the values that are the same in the whole file. A
   *     column that neither a field nor a constant fills is NULL.
   */
  public record Form(
      Format format,
      boolean gzipped,
      char delimiter,
      long skip,
      List<Field> fields,
      Map<Integer, Object> constants) {}

  /**
   * A column or a key of a file.
   *
   * @param type one that holds its values as they are spelled, each of which the rows' column
   *     holds. A datetime for a timestamp is in UTC.
   * @param column its place in a row, or -1 if it is not read
   * @param nullTexts the cells that mean NULL
   */
  public record Field(
      String name, DataType type, Spelling spelling, int column, Set<String> nullTexts) {
    /** One that fills no column. */
    public static Field unread(String name) {
      return new Field(name, DataType.STRING, Spelling.STANDARD, -1, Set.of());
    }
  }
}
