package dev.rowgraft.engine.internal.lower;

import static dev.rowgraft.spi.sql.Exprs.call;
import static dev.rowgraft.spi.sql.Exprs.nullOf;

import dev.rowgraft.engine.internal.decide.Decision;
import dev.rowgraft.engine.internal.decide.Target;
import dev.rowgraft.engine.internal.program.Step;
import dev.rowgraft.engine.internal.program.Tally;
import dev.rowgraft.schema.DataType;
import dev.rowgraft.spi.sql.Expr;
import dev.rowgraft.spi.sql.Op;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that one run reads from its state and leaves there. */
final class Memory {
  final Ledger ledger;
  final SchemaSteps schema;
  final Optional<Batch> batch;
  final Optional<LoadedFiles> files;
  final Optional<Bound> bound;
  final Optional<ConsumedRows> consumed;
  final Optional<RestoreGuard> restore;
  private @Nullable Tally tally;

  /** Reads the state, and settles the watermark. */
  Memory(Decision decision, TargetScan target, Workspace workspace) {
    if (decision.clock().orElse(null) instanceof Expr.Slot) {
      workspace.measure("now", call(Op.NOW, DataType.TIMESTAMP));
      workspace.capture("clock", "Read the clock once", null);
    }
    ledger = new Ledger(decision, workspace);
    schema = new SchemaSteps(decision, target, workspace, ledger);
    if (createsEarly(decision)) {
      workspace.add(schema.create());
    }
    Optional<PlanState> own = decision.watermark().map(rule -> new PlanState(decision, ledger));
    ledger.open(target);
    batch =
        Optional.ofNullable(decision.state().occasion().batchId())
            .map(id -> new Batch(decision, workspace, ledger, id));
    files =
        Optional.ofNullable(decision.state().occasion().delivery())
            .map(delivery -> new LoadedFiles(decision, workspace, ledger, delivery));
    bound = own.map(state -> new Bound(decision, workspace, ledger, state));
    consumed =
        decision
            .consumption()
            .map(rule -> new ConsumedRows(decision, workspace, ledger, bound.orElseThrow()));
    restore =
        consumed.map(unused -> new RestoreGuard(decision, workspace, ledger, bound.orElseThrow()));
    ledger.read();
    bound.ifPresent(found -> found.find(target, batch));
    restore.ifPresent(guard -> guard.measure(target));
    consumed.ifPresent(rows -> rows.find(target));
  }

  /** A table that may be missing is created before the first query that reads it. */
  static boolean createsEarly(Decision decision) {
    return decision.target().presence() == Target.Presence.UNSURE
        && (decision.watermark().isPresent()
            || decision.feed().isPresent()
            || decision.state().occasion().needsState()
            || decision.state().exists());
  }

  /** Takes the run's counts, from which the state tells whether the table is left empty. */
  void counted(Tally counts) {
    tally = counts;
  }

  /** What the commit records, given how many rows were read. */
  List<Step> records(Expr read) {
    bound.ifPresent(Bound::record);
    batch.ifPresent(
        found -> found.record(read, bound.map(Bound::usedAsText).orElse(nullOf(DataType.STRING))));
    return ledger.write(tally);
  }

  Expr watermark() {
    return bound.map(Bound::reached).orElse(nullOf(DataType.STRING));
  }
}
