package dev.rowgraft.plan;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A native statement that runs before the source is read or after the commit. */
public final class Hook {
  /** A kind of run. A table's first load counts as a full refresh. */
  public enum Only {
    INCREMENTAL,
    FULL_REFRESH
  }

  private final Sql sql;
  private final @Nullable Only only;

  private Hook(Sql sql, @Nullable Only only) {
    this.sql = sql;
    this.only = only;
  }

  public static Hook of(String statement) {
    return of(Sql.nativeText(statement));
  }

  public static Hook of(Sql statement) {
    return new Hook(statement, null);
  }

  /** This statement, for one kind of run. */
  public Hook onlyOn(Only kind) {
    return new Hook(sql, kind);
  }

  public Optional<Only> only() {
    return Optional.ofNullable(only);
  }

  public Sql sql() {
    return sql;
  }
}
