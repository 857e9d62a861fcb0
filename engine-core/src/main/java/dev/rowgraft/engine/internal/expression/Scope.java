package dev.rowgraft.engine.internal.expression;

import dev.rowgraft.schema.DataType;
import dev.rowgraft.spi.sql.Expr;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an expression can refer to. */
public interface Scope {
  /**
   * A column, with its table's alias where the expression gave one.
   *
   * @throws IllegalArgumentException with a message for the user, if there is no such column
   */
  Expr column(@Nullable String alias, String name);

  /** A struct's field that is at hand without its struct; {@code names} may start with an alias. */
  default Optional<Expr> field(List<String> names) {
    return Optional.empty();
  }

  /** The run clock, a timestamp. */
  Expr now();

  /**
   * The conversion of an explicit CAST: it rounds, cuts text, and fails the run on a value that
   * does not convert.
   *
   * @throws IllegalArgumentException if no value of the one type converts to the other
   */
  Expr cast(Expr value, DataType type);
}
