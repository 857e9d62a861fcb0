package dev.rowgraft.engine.internal.expression;

import dev.rowgraft.schema.DataType;
import dev.rowgraft.spi.sql.Expr;
import dev.rowgraft.spi.sql.Exprs;
import dev.rowgraft.spi.sql.Op;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Types conditions. */
final class Predicates {
  /** Text that is no other spelling of a number, a date or a bool. */
  private static final Pattern NO_VALUE = Pattern.compile("(?i)(?!(true|false)$)\\D*");

  private Predicates() {}

  static Expr condition(Expr value) {
    if (value.type().kind() != DataType.Kind.BOOL && !Literals.isBareNull(value)) {
      throw new IllegalArgumentException(
          "a condition is true or false, not %s: compare the value with another"
              .formatted(Errors.describe(value)));
    }
    return Exprs.cast(value, DataType.BOOL);
  }

  static Expr compare(Op op, Expr left, Expr right) {
    List<Expr> sides = Coercion.comparable("a comparison", List.of(left, right));
    return Exprs.compare(op, sides.get(0), sides.get(1));
  }

  /** A test of whether two values are equal, or differ. */
  static Expr equality(Op op, Expr left, Expr right, Scope scope) {
    return compare(
        op, testedAgainst(List.of(right), left, scope), testedAgainst(List.of(left), right, scope));
  }

  /**
   * A value as text, if it is tested for being equal to text that its inferred type cannot hold. So
   * {@code s.code <> 'TEST'} also works in a file whose codes are all digits.
   */
  static Expr testedAgainst(List<Expr> others, Expr value, Scope scope) {
    DataType type = value.type();
    boolean needsText =
        scope.infersTypes()
            && (type.isNumeric() || type.hasDate() || type.kind() == DataType.Kind.BOOL)
            && others.stream().allMatch(other -> Literals.text(other).isPresent())
            && (type.isInteger()
                || others.stream()
                    .allMatch(
                        other -> NO_VALUE.matcher(Literals.text(other).orElseThrow()).matches()));
    return needsText ? scope.cast(value, DataType.STRING) : value;
  }

  static Expr between(Expr value, Expr low, Expr high) {
    return Exprs.and(
        compare(Op.GREATER_OR_EQUAL, value, low), compare(Op.LESS_OR_EQUAL, value, high));
  }

  static Expr in(Expr value, List<Expr> candidates) {
    if (candidates.isEmpty()) {
      throw new IllegalArgumentException("IN has no values: list at least one");
    }
    List<Expr> all = Stream.concat(Stream.of(value), candidates.stream()).toList();
    return new Expr.Call(
        Op.IN, Coercion.comparable("IN", all).stream().map(Exprs::exact).toList(), DataType.BOOL);
  }

  static Expr like(Expr value, Expr pattern) {
    return Exprs.call(
        Op.LIKE, DataType.BOOL, Functions.text("LIKE", value), Functions.text("LIKE", pattern));
  }
}
