package dev.rowgraft.engine.internal.inspect;

import dev.rowgraft.engine.internal.expression.PortableExpressions;
import dev.rowgraft.engine.internal.expression.Scope;
import dev.rowgraft.internal.EnvelopeNames;
import dev.rowgraft.plan.Sql;
import dev.rowgraft.plan.UpdatePlan;
import dev.rowgraft.schema.DataType;
import dev.rowgraft.spi.sql.Expr;
import dev.rowgraft.spi.sql.Exprs;
import dev.rowgraft.spi.sql.Op;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that {@code where} picks among Debezium's envelopes, before any is read. Other
 * tables' rows then have no say in the columns and their types.
 */
final class PickedTable implements Scope {
  private static final Expr TABLE = new Expr.ColumnRef(null, EnvelopeNames.TABLE, DataType.STRING);

  private PickedTable() {}

  /** False only for a table whose rows {@code where} is sure to leave out. */
  static Predicate<String> of(UpdatePlan plan) {
    Expr where;
    try {
      where =
          plan.where()
              .filter(Sql::isPortable)
              .map(sql -> PortableExpressions.condition(sql.toString(), new PickedTable()))
              .orElse(Exprs.TRUE);
    } catch (IllegalArgumentException judgedOnceTheColumnsAreKnown) {
      where = Exprs.TRUE;
    }
    List<Expr> terms =
        where instanceof Expr.Call all && all.op() == Op.AND ? all.args() : List.of(where);
    return table -> terms.stream().noneMatch(term -> leavesOut(term, table));
  }

  private static boolean leavesOut(Expr term, String table) {
    return term instanceof Expr.Call test
        && (test.op() == Op.EQUAL || test.op() == Op.IN)
        && test.args().subList(0, test.op() == Op.IN ? 1 : 2).contains(Exprs.exact(TABLE))
        && Exprs.walk(term).filter(TABLE::equals).count() == 1
        && test.args().stream().flatMap(Exprs::walk).allMatch(PickedTable::isPlain)
        && !test.args().contains(Exprs.exact(Exprs.text(table)));
  }

  private static boolean isPlain(Expr part) {
    return part.equals(TABLE)
        || (part instanceof Expr.Literal constant && constant.value() != null)
        || (part instanceof Expr.Call call && call.op() == Op.EXACT);
  }

  /** Any other column is a NULL, which suits every type. */
  @Override
  public Expr column(@Nullable String alias, String name) {
    return name.equalsIgnoreCase(EnvelopeNames.TABLE) ? TABLE : Exprs.nullOf(Exprs.UNKNOWN);
  }

  @Override
  public Expr now() {
    return Exprs.nullOf(DataType.TIMESTAMP);
  }

  @Override
  public Expr cast(Expr value, DataType type) {
    return Exprs.nullOf(type);
  }
}
