package dev.rowgraft.files;

import dev.rowgraft.internal.Names;
import dev.rowgraft.schema.Column;
import dev.rowgraft.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of the types in which DuckDB reads Parquet, and how its values get to Java. Dates and times
 * travel as numbers, since JDBC would pass them through the JVM's calendar and time zone.
 */
final class ParquetType {
  static final String NONE = "\"NULL\"";

  // The results of fit().
  static final int FINER = 1;
  static final int OUT_OF_RANGE = 2;

  private static final String INT96 = "STRUCT(date DATE, time TIME_NS)";
  private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"]|\"\")*+\"|[(),]");
  private static final Pattern FIELD =
      Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)) (.*)");
  private static final String DAYS = "(%1$s - DATE '1970-01-01')";
  private static final String FINITE = "if(NOT isfinite(%1$s), 2, 0)";
  private static final String WHOLE_MICROS =
      "if(%1$s IS NOT NULL AND coalesce(abs(epoch_ns(%1$s)) = 9223372036854775807, true), 2, if(epoch_ns(%1$s) %% 1000 <> 0, 1, 0))";
  private static final Set<DataType.Kind> CAST_AS_THEY_ARE =
      EnumSet.complementOf(
          EnumSet.of(
              DataType.Kind.TIME,
              DataType.Kind.DATETIME,
              DataType.Kind.TIMESTAMP,
              DataType.Kind.JSON,
              DataType.Kind.OTHER));

  private final DataType type;
  private final UnaryOperator<String> select;
  private final UnaryOperator<String> fit;
  private final Decoder decoder;
  private boolean plain = true;
  private boolean int96;

  private interface Decoder {
    Object decode(Object fetched) throws SQLException;
  }

  private ParquetType(
      DataType type, UnaryOperator<String> select, UnaryOperator<String> fit, Decoder decoder) {
    this.type = type;
    this.select = select;
    this.fit = fit;
    this.decoder = decoder;
  }

  DataType type() {
    return type;
  }

  /** The SQL that makes a value ready for {@link #read}. */
  String select(String value) {
    return select.apply(value);
  }

  /** The SQL that says how badly a value fits the portable type; 0 or NULL if it does. */
  String fit(String value) {
    return fit.apply(value);
  }

  @Nullable Object read(@Nullable Object fetched) throws SQLException {
    return fetched == null ? null : decoder.decode(fetched);
  }

  /** Whether a plain reader takes this instant for a datetime. */
  boolean isInt96() {
    return int96;
  }

  /** Whether a plain CAST gives the same as {@link #read}, for values that fit. */
  boolean isPlain() {
    return plain;
  }

  /**
   * Reads DuckDB's spelling of a type.
   *
   * @param decimals gives, for each leaf in turn, the decimal type for which its bytes stand
   * @throws IllegalArgumentException if it has no portable counterpart
   */
  static ParquetType parse(String name, Supplier<Optional<DataType>> decimals) {
    if (name.endsWith("[]")) {
      return array(parse(name.substring(0, name.length() - 2), decimals), UnaryOperator.identity());
    } else if (name.startsWith("MAP(")) {
      List<String> parts = parts(name);
      ParquetType entries =
          array(
              struct(List.of("key " + parts.get(0), "value " + parts.get(1)), decimals),
              map -> "map_entries(" + map + ")");
      entries.plain = false;
      return entries;
    } else if (name.startsWith("STRUCT(") && !name.replace("\"", "").equals(INT96)) {
      return struct(parts(name), decimals);
    }
    return decimals.get().map(ParquetType::fromBytes).orElseGet(() -> single(name));
  }

  private static ParquetType fromBytes(DataType decimal) {
    return leaf(
        decimal,
        "hex(%s)",
        "0",
        hex ->
            new BigDecimal(new BigInteger(HexFormat.of().parseHex((String) hex)), decimal.scale()));
  }

  private static ParquetType single(String name) {
    if (name.replace("\"", "").equals(INT96)) {
      ParquetType instant =
          leaf(
              DataType.TIMESTAMP,
              "if(%1$s IS NULL, NULL, [(%1$s).date - DATE '1970-01-01', epoch_ns((%1$s).time)])",
              "if((%1$s).date NOT BETWEEN DATE '0001-01-01' AND DATE '9999-12-31' OR epoch_ns((%1$s).time) NOT BETWEEN 0 AND 86399999999999, 2, "
                  + "if(epoch_ns((%1$s).time) %% 1000 <> 0, 1, 0))",
              fetched -> {
                Object[] parts = (Object[]) ((java.sql.Array) fetched).getArray();
                return Instant.EPOCH
                    .plus((Long) parts[0], ChronoUnit.DAYS)
                    .plusNanos((Long) parts[1]);
              });
      instant.int96 = true;
      return instant;
    } else if (name.startsWith("GEOMETRY")) {
      ParquetType shape =
          leaf(
              DataType.BYTES,
              "hex(st_aswkb(%s))",
              "0",
              hex -> HexFormat.of().parseHex((String) hex));
      shape.plain = false;
      return shape;
    }
    return scalar(name);
  }

  private static ParquetType scalar(String name) {
    return switch (name) {
      case NONE -> leaf(Types.UNKNOWN, "NULL::INTEGER", "0", fetched -> fetched);
      case "BOOLEAN" -> same(DataType.BOOL, name);
      case "TINYINT", "UTINYINT", "SMALLINT" -> same(DataType.INT16, "BIGINT");
      case "USMALLINT", "INTEGER" -> same(DataType.INT32, "BIGINT");
      case "UINTEGER", "BIGINT" -> same(DataType.INT64, "BIGINT");
      case "UBIGINT" -> same(DataType.decimal(20, 0), "DECIMAL(20,0)");
      case "FLOAT" -> same(DataType.FLOAT32, name);
      case "DOUBLE" -> same(DataType.FLOAT64, name);
      case "VARCHAR", "UUID" -> same(DataType.STRING, "VARCHAR");
      case "JSON" -> same(DataType.JSON, "VARCHAR");
      case "BLOB" ->
          leaf(DataType.BYTES, "hex(%s)", "0", hex -> HexFormat.of().parseHex((String) hex));
      case "DATE" -> leaf(DataType.DATE, DAYS, FINITE, days -> LocalDate.ofEpochDay((Long) days));
      case "TIME", "TIME WITH TIME ZONE" -> time("epoch_ns(%1$s::TIME)");
      case "TIME_NS" -> time("epoch_ns(%1$s)");
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" ->
          moment(DataType.DATETIME, ChronoUnit.MICROS);
      case "TIMESTAMP WITH TIME ZONE" -> moment(DataType.TIMESTAMP, ChronoUnit.MICROS);
      case "TIMESTAMP_NS" -> moment(DataType.DATETIME, ChronoUnit.NANOS);
      case "TIMESTAMPTZ_NS" -> moment(DataType.TIMESTAMP, ChronoUnit.NANOS);
      default -> {
        if (!name.startsWith("DECIMAL(")) {
          throw new IllegalArgumentException(name);
        }
        yield same(DataType.parse(Names.fold(name)), name);
      }
    };
  }

  private static ParquetType same(DataType type, String fetchedAs) {
    return leaf(type, "CAST(%s AS " + fetchedAs + ")", "0", fetched -> fetched);
  }

  private static ParquetType leaf(DataType type, String select, String fit, Decoder decoder) {
    return new ParquetType(type, select::formatted, fit::formatted, decoder);
  }

  private static ParquetType time(String nanos) {
    return leaf(
        DataType.TIME,
        nanos,
        "if("
            + nanos
            + " NOT BETWEEN 0 AND 86399999999999, 2, if("
            + nanos
            + " %% 1000 <> 0, 1, 0))",
        fetched -> LocalTime.ofNanoOfDay((Long) fetched));
  }

  private static ParquetType moment(DataType type, ChronoUnit unit) {
    boolean nanos = unit == ChronoUnit.NANOS;
    return leaf(
        type,
        nanos ? "epoch_ns(%s)" : "epoch_us(%s)",
        nanos ? WHOLE_MICROS : FINITE,
        fetched -> {
          Instant instant = Instant.EPOCH.plus((Long) fetched, unit);
          return type.kind() == DataType.Kind.TIMESTAMP
              ? instant
              : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        });
  }

  private static ParquetType array(ParquetType element, UnaryOperator<String> list) {
    String each = "list_transform(%s, lambda e: %s)";
    return new ParquetType(
            DataType.array(element.type),
            value -> each.formatted(list.apply(value), element.select("e")),
            value ->
                element.hasTimes()
                    ? "list_max(" + each.formatted(list.apply(value), element.fit("e")) + ")"
                    : "0",
            fetched -> {
              List<@Nullable Object> elements = new ArrayList<>();
              for (Object one : (Object[]) ((java.sql.Array) fetched).getArray()) {
                elements.add(element.read(one));
              }
              return Collections.unmodifiableList(elements);
            })
        .holding(List.of(element));
  }

  private static ParquetType struct(
      List<String> declarations, Supplier<Optional<DataType>> decimals) {
    List<Column> columns = new ArrayList<>();
    List<ParquetType> fields = new ArrayList<>();
    for (String declaration : declarations) {
      MatchResult field =
          FIELD
              .matcher(declaration)
              .results()
              .findFirst()
              .orElseThrow(IllegalArgumentException::new);
      fields.add(parse(field.group(3), decimals));
      String name = field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\"");
      columns.add(Column.of(name, fields.get(columns.size()).type));
    }
    BiFunction<String, BiFunction<Integer, String, String>, String> each =
        (value, sql) ->
            IntStream.range(0, fields.size())
                .mapToObj(i -> sql.apply(i, "struct_extract_at(%s, %d)".formatted(value, i + 1)))
                .collect(Collectors.joining(", "));
    return new ParquetType(
            DataType.struct(columns),
            value ->
                "if(%s IS NULL, NULL, {%s})"
                    .formatted(
                        value,
                        each.apply(
                            value, (i, field) -> "f" + i + ": " + fields.get(i).select(field))),
            value -> "greatest(" + each.apply(value, (i, field) -> fields.get(i).fit(field)) + ")",
            fetched -> {
              Object[] parts = ((java.sql.Struct) fetched).getAttributes();
              Map<String, @Nullable Object> struct = new LinkedHashMap<>();
              for (int i = 0; i < parts.length; i++) {
                struct.put(columns.get(i).name(), fields.get(i).read(parts[i]));
              }
              return Collections.unmodifiableMap(struct);
            })
        .holding(fields);
  }

  private boolean hasTimes() {
    return type.holds(part -> part.hasDate() || part.kind() == DataType.Kind.TIME);
  }

  private ParquetType holding(List<ParquetType> parts) {
    plain =
        parts.stream().allMatch(part -> part.plain && CAST_AS_THEY_ARE.contains(part.type.kind()));
    return this;
  }

  /** What stands between the commas in a type's outer brackets. */
  private static List<String> parts(String type) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = type.indexOf('(') + 1;
    for (MatchResult token : TOKEN.matcher(type).results().toList()) {
      depth += token.group().equals("(") ? 1 : 0;
      if (depth == 1 && (token.group().equals(",") || token.group().equals(")"))) {
        parts.add(type.substring(start, token.start()).strip());
        start = token.end();
      }
      depth -= token.group().equals(")") ? 1 : 0;
    }
    return parts;
  }
}
