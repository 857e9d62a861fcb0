package dev.rowgraft.files;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * DuckDB reads a Parquet decimal of more than 38 digits, such as BigQuery's BIGNUMERIC, as a float.
 * In a copy whose footer does not call it a decimal, it gives the bytes, which hold every digit.
 */
final class WideDecimals {
  static final int MOST_DIGITS = 38;

  /** A file ends in its footer's length and four magic bytes. */
  private static final int TAIL = 8;

  private WideDecimals() {}

  /** Makes such decimals plain bytes in a copy of a file. */
  static void unmark(Path copy) throws IOException {
    try (FileChannel file =
        FileChannel.open(copy, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer tail = ByteBuffer.allocate(TAIL).order(ByteOrder.LITTLE_ENDIAN);
      file.read(tail, file.size() - TAIL);
      long start = file.size() - TAIL - tail.getInt(0);
      FileMetaData footer = Util.readFileMetaData(Channels.newInputStream(file.position(start)));
      for (SchemaElement element : Objects.requireNonNull(footer.getSchema())) {
        if (element.getPrecision() > MOST_DIGITS) {
          element.unsetLogicalType();
          element.unsetConverted_type();
        }
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      Util.writeFileMetaData(footer, bytes);
      bytes.write(tail.putInt(0, bytes.size()).array());
      bytes.writeTo(Channels.newOutputStream(file.truncate(start).position(start)));
    }
  }
}
