package dev.rowgraft.files;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One record of a delimited file or a sheet. A cell is text, a sheet's {@link JsonTree.Digits}, or
 * null if it is empty and unquoted.
 */
record CsvRow(long line, List<@Nullable Object> cells, boolean isBlank) {
  private static final Pattern RULE = Pattern.compile("[-=+: ]*(--|==)[-=+: ]*");
  private static final Pattern ROW_COUNT = Pattern.compile("\\(\\d+ rows?( affected)?\\)");

  /** Whether this is the line of dashes that SQL shells print below a header. */
  boolean isRule() {
    return RULE.matcher(String.join(" ", filled())).matches();
  }

  /** Whether this is the count that they print below the rows. */
  boolean isRowCount() {
    return text(0).startsWith("(") && ROW_COUNT.matcher(String.join(",", filled())).matches();
  }

  /** The trimmed text of a cell; empty beyond the row's end. */
  String text(int index) {
    Object cell = index < cells.size() ? cells.get(index) : null;
    return cell == null ? "" : Reading.trimmed(cell);
  }

  List<String> filled() {
    List<String> texts = new ArrayList<>(cells.size());
    for (int i = 0; i < cells.size(); i++) {
      texts.add(text(i));
    }
    texts.removeIf(String::isEmpty);
    return texts;
  }

  /** The position of the first cell that holds something; 0 if none does. */
  int firstFilled() {
    return IntStream.range(0, cells.size()).filter(i -> !text(i).isEmpty()).findFirst().orElse(0);
  }

  /** Whether a cell looks like a number, a date or a time. */
  boolean isValue(int index) {
    String text = text(index);
    return text.chars().anyMatch(Character::isDigit)
        && text.chars().allMatch(c -> Character.isDigit(c) || "+-.,/: TZ".indexOf(c) >= 0);
  }

  /** Whether a space follows every separator, as in {@code id, name}. */
  boolean isSpaced() {
    return cells.size() > 1
        && cells.stream()
            .skip(1)
            .allMatch(cell -> cell instanceof String text && text.startsWith(" "));
  }

  /** Where files were put end to end, a header also comes again with its byte-order mark. */
  boolean repeats(CsvRow header) {
    String first = text(0);
    boolean marked = !first.isEmpty() && first.charAt(0) == 0xfeff;
    return (marked ? first.substring(1).replace("\"", "") : first).equalsIgnoreCase(header.text(0))
        && cells.size() == header.cells.size()
        && IntStream.range(1, cells.size()).allMatch(i -> text(i).equalsIgnoreCase(header.text(i)));
  }
}
