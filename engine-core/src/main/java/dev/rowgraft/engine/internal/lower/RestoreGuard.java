package dev.rowgraft.engine.internal.lower;

import static dev.rowgraft.spi.sql.Exprs.FALSE;
import static dev.rowgraft.spi.sql.Exprs.TRUE;
import static dev.rowgraft.spi.sql.Exprs.and;
import static dev.rowgraft.spi.sql.Exprs.cast;
import static dev.rowgraft.spi.sql.Exprs.compare;
import static dev.rowgraft.spi.sql.Exprs.isNull;
import static dev.rowgraft.spi.sql.Exprs.not;
import static dev.rowgraft.spi.sql.Exprs.nullOf;
import static dev.rowgraft.spi.sql.Exprs.or;
import static dev.rowgraft.spi.sql.Exprs.text;

import dev.rowgraft.engine.internal.decide.Consumption;
import dev.rowgraft.engine.internal.decide.Decision;
import dev.rowgraft.engine.internal.decide.Watermark;
import dev.rowgraft.engine.internal.lower.StateTable.Kind;
import dev.rowgraft.engine.internal.program.Tally;
import dev.rowgraft.schema.Column;
import dev.rowgraft.schema.DataType;
import dev.rowgraft.spi.sql.Expr;
import dev.rowgraft.spi.sql.Op;
import dev.rowgraft.spi.sql.Relation;
import dev.rowgraft.spi.sql.Select;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Refuses to go on from a stored watermark once the table has lost its whole last load, as one that
 * is restored from a backup has. Those rows count as taken, so no run would bring them back.
 *
 * <p>Each run that raises the table's highest value notes the value that it found. A table that is
 * back at that value, or below it, has lost what the run wrote.
 */
final class RestoreGuard {
  private static final Pattern MAY_DELETE =
      Pattern.compile("(?i)\\b(delete|merge|call|exec\\w*)\\b");

  private final Decision decision;
  private final Watermark rule;
  private final Workspace workspace;
  private final Bound bound;
  private final Optional<Column> column;
  private final Expr raisedFrom;
  private Expr lost = Workspace.ZERO;

  /** Asks the ledger for what the last load found. */
  RestoreGuard(Decision decision, Workspace workspace, Ledger ledger, Bound bound) {
    this.decision = decision;
    this.rule = decision.watermark().orElseThrow();
    this.workspace = workspace;
    this.bound = bound;
    this.column = watched(decision);
    this.raisedFrom =
        ledger.value("raised_from", column.isPresent() ? bound.own().is(Kind.RAISED) : FALSE);
  }

  /** The incremental column, where nothing in the plan could take the newest rows out of sight. */
  static Optional<Column> watched(Decision decision) {
    return decision
        .watermark()
        .filter(
            rule ->
                rule.consumption() != null
                    && rule.origin() == Watermark.Origin.TARGET
                    && decision.matching().filter().equals(TRUE)
                    && !decision.state().rowsDeletedFirst()
                    && decision.plan().after().stream()
                        .noneMatch(hook -> MAY_DELETE.matcher(hook.sql().toString()).find()))
        .map(Watermark::stored);
  }

  /** Compares the table with that note, in the next capture. The watermark must be settled. */
  void measure() {
    if (isNull(raisedFrom).equals(TRUE) || isNull(bound.highest()).equals(TRUE)) {
      return;
    }
    // An earlier clock than the last run's hides that run's rows.
    Expr visible =
        rule.counts(bound.watermark(), decision.clock().orElse(nullOf(DataType.TIMESTAMP)));
    Expr isBack = compare(Op.LESS_OR_EQUAL, bound.highest(), bound.parsed(raisedFrom));
    lost = workspace.measure("lost_load", Workspace.flag(and(not(isVoid()), visible, isBack)));
  }

  /** Whether a user, a repair or another plan has had a say since the note was made. */
  private Expr isVoid() {
    return or(bound.wasSet(), bound.isOutdated(), bound.isShared());
  }

  /** Adds the guard to the next capture. */
  void refuse() {
    boolean reloads =
        decision.consumption().orElseThrow().past() != Consumption.Past.PRESUMED
            && decision.state().occasion().delivery() == null;
    workspace.refuseIf(
        Workspace.isPositive(lost),
        List.of(
            text(
                "the table has lost its last load, as if it had been restored from a backup. Its highest %s is back at"
                    .formatted(rule.staged().name()))),
        Samples.of(
            cast(bound.highest(), DataType.STRING),
            new Relation.Derived(Select.of(Workspace.ZERO, "_rg_zero"), "_rg_one"),
            TRUE),
        (reloads
                ? "To load those rows again, use watermark set with that value."
                : "To have those rows again, restore its side tables too, or run a full refresh.")
            + " If they were deleted on purpose, set incremental.from to state.");
  }

  /** Has the commit keep the note true. It measures in the next capture. */
  void record(Select written, Tally tally) {
    Expr raises = FALSE;
    if (column.isPresent() && rule.window() == null && !isNull(bound.highest()).equals(TRUE)) {
      Expr top =
          bound.highest(
              WholeWrites.valueIn(written, column.get()),
              written.relation().orElseThrow(),
              written.condition());
      raises =
          Workspace.isPositive(
              workspace.measure(
                  "raises", Workspace.flag(compare(Op.GREATER, top, bound.highest()))));
    }
    // The plan's own rules may lower the highest value.
    Expr changes = Workspace.isPositive(Workspace.plus(tally.updated(), tally.deleted()));
    bound.own().remove(column.isEmpty() ? TRUE : or(changes, isVoid()), Kind.RAISED);
    bound
        .own()
        .put(raises, Kind.RAISED, Map.of("watermark", cast(bound.highest(), DataType.STRING)));
  }
}
