package dev.rowgraft.engine.internal.lower;

import static dev.rowgraft.engine.internal.lower.Workspace.ZERO;
import static dev.rowgraft.spi.sql.Exprs.FALSE;
import static dev.rowgraft.spi.sql.Exprs.TRUE;
import static dev.rowgraft.spi.sql.Exprs.and;
import static dev.rowgraft.spi.sql.Exprs.notTrue;

import dev.rowgraft.engine.internal.decide.BoundRule;
import dev.rowgraft.engine.internal.decide.Choice;
import dev.rowgraft.engine.internal.decide.Decision;
import dev.rowgraft.engine.internal.decide.Evolution;
import dev.rowgraft.engine.internal.decide.Target;
import dev.rowgraft.engine.internal.program.Commit;
import dev.rowgraft.engine.internal.program.Program;
import dev.rowgraft.engine.internal.program.Step;
import dev.rowgraft.engine.internal.program.Tally;
import dev.rowgraft.plan.Rule;
import dev.rowgraft.schema.Column;
import dev.rowgraft.schema.DataType;
import dev.rowgraft.schema.Schema;
import dev.rowgraft.spi.Capability;
import dev.rowgraft.spi.sql.Expr;
import dev.rowgraft.spi.sql.Exprs;
import dev.rowgraft.spi.sql.Relation;
import dev.rowgraft.spi.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Lays out a run: stage the source, guard, compare with the target, guard again, and write. */
public final class Lowering {
  private final Decision decision;
  private final Choice.Method method;
  private final String runId;
  private final Workspace workspace;
  private final TargetScan target;
  private final Memory memory;
  private final Stage stage;
  private final MatchGuards guards;

  private Lowering(Decision decision, String runId, boolean writes) {
    this.decision = decision;
    this.method = decision.choice().method();
    this.runId = runId;
    this.workspace = new Workspace(decision, runId, writes);
    this.target = new TargetScan(decision);
    this.memory = new Memory(decision, target, workspace);
    new PremiseSteps(decision, workspace).checkTarget(target);
    memory.restore.ifPresent(RestoreGuard::refuse);
    memory.consumed.ifPresent(ConsumedRows::guardState);
    this.stage = new Stage(decision, workspace, memory, target);
    new PremiseSteps(decision, workspace).checkFindings();
    this.guards = new MatchGuards(decision, stage, target, workspace);
  }

  /** What stands for the run clock in a script, which reads it when it runs. */
  public static Expr scriptClock() {
    return new Expr.Slot("_rg_now", DataType.TIMESTAMP);
  }

  /**
   * The program.
   *
   * @param runId makes scratch names unique; empty for a script
   * @param countsFirst whether every count must be known before the write, as in a dry run
   */
  public static Program lower(Decision decision, String runId, boolean countsFirst) {
    return new Lowering(decision, runId, !countsFirst).program(countsFirst);
  }

  private Program program(boolean countsFirst) {
    Pruning pruning = new Pruning(decision, stage, target, workspace);
    // Where rows change their keys, the stage does not show every key that matters.
    if (decision.changes().filter(changes -> !changes.previousKeys().isEmpty()).isEmpty()) {
      pruning.bySourceKeys("source");
    }
    Optional<FeedSteps> feed = feed();
    SourceGuards.Counted source = guardSource();
    boolean whole = feed.isEmpty() && takesEveryRow();
    FilterGuards.Passed passed = new FilterGuards.Passed(stage, ZERO);
    if (feed.isEmpty() && !whole && method != Choice.Method.INSERT) {
      passed = new Admission(decision, stage, target, workspace).rows();
      pruning.byMatchedPartitions("matched");
    }
    Comparison comparison =
        feed.map(FeedSteps::changes)
            .orElse(new Comparison(decision, passed.rows(), target, workspace));
    Outline found =
        whole ? whole(source) : comparison.lower(source.without(passed.over()), countsFirst);
    Optional<SideWrite> notes =
        feed.map(steps -> steps.notes(Objects.requireNonNull(found.verdicts())));
    Outline outline =
        decision.refreshes() ? new Refresh(decision, stage, target, workspace).of(found) : found;
    memory.bound.ifPresent(bound -> bound.guardUnorderedBackfill(outline.tally()));
    guards.missingRequired(outline.tally().inserted());
    LimitGuards.lower(decision, target, workspace, outline.tally(), source.effective());
    RequiredGuards.lower(decision, target, workspace, outline.rows(), outline.stays());
    return workspace.finish(
        commit(outline, notes),
        outline.tally(),
        footprint(comparison.target()),
        memory.watermark());
  }

  private Optional<FeedSteps> feed() {
    return decision
        .changes()
        .<FeedSteps>map(changes -> new Events(decision, changes, stage, target, workspace))
        .or(
            () ->
                decision
                    .versions()
                    .map(versions -> new Versions(decision, versions, stage, target, workspace)));
  }

  /** The guards that come before any comparison, and the watermark that the rows lead to. */
  private SourceGuards.Counted guardSource() {
    Expr read = workspace.count("read", TRUE);
    new PremiseSteps(decision, workspace).checkSource(read);
    memory.batch.ifPresent(batch -> batch.check(stage, read));
    SourceGuards.Counted source =
        new SourceGuards(decision, stage, workspace, memory.bound).lower(read);
    TextOrder order = new TextOrder(decision, stage, target, workspace);
    memory.bound.ifPresent(order::ofIncrementalColumn);
    memory.bound.ifPresent(bound -> bound.advance(stage));
    if (memory.consumed.isPresent()) {
      new ConsumptionGuards(decision, memory, stage, target, workspace).lower();
    }
    if (decision.target().presence() == Target.Presence.UNSURE && !Memory.createsEarly(decision)) {
      if (!decision.has(Capability.TRANSACTIONAL_DDL)) {
        // A later refusal would leave the new table behind.
        order.ofSequenceInSource();
      }
      workspace.add(memory.schema.create());
    }
    memory.schema.guardStoredValues();
    order.ofSequence();
    new KeptValues(decision, target, workspace).guard(stage);
    return source;
  }

  private boolean takesEveryRow() {
    List<BoundRule> inserts = decision.effects().of(Rule.When.NOT_MATCHED);
    boolean unconditional =
        inserts.size() == 1
            && inserts.get(0).condition().equals(TRUE)
            && inserts.get(0).checks().isEmpty();
    return method == Choice.Method.REPLACE
        || method == Choice.Method.REPLACE_PARTITIONS
        || (method == Choice.Method.INSERT && unconditional);
  }

  /** The part of the target that a statement which changes its rows is billed for. */
  private Select footprint(TargetScan scan) {
    boolean whole =
        method == Choice.Method.REWRITE
            || method == Choice.Method.REPLACE
            || decision.refreshes()
            || decision.effects().hasBySource();
    Schema columns =
        decision.refreshes() && decision.refreshesAll()
            ? decision.target().evolution().before().from().schema()
            : decision.target().schema();
    return Select.of(target.items(columns.columns()))
        .from(target.rows())
        .where(whole ? target.everything() : scan.changing());
  }

  /** The writes that take every staged row as it is, and so need no verdicts. */
  private Outline whole(SourceGuards.Counted source) {
    Select rows = WholeWrites.rows(decision, stage, target);
    if (method == Choice.Method.INSERT) {
      return append(rows, source);
    }
    new FilterGuards(decision, stage, target, workspace)
        .replacementsOutside(
            rows,
            "Widen target-filter, leave them out of the source, or set trust-filter: true to add them anyway.");
    Partitions partitions =
        method == Choice.Method.REPLACE ? null : new Partitions(decision, rows, target, workspace);
    Expr deleted =
        workspace.measure(
            "deleted", partitions == null ? target.count(target.visible()) : partitions.count());
    workspace.capture("counts", "Count the rows that give way", null);
    Tally tally =
        new Tally(source.read(), source.effective(), ZERO, deleted, source.rejected(), false);
    if (partitions != null) {
      return new Outline(
          tally, partitions.write(rows, tally), rows, notTrue(partitions.goes()), null);
    }
    Expr filter = decision.matching().filter();
    Write write =
        WholeWrites.replace(
            decision,
            rows,
            WholeWrites.append(rows, target, tally).statements(),
            filter,
            target,
            tally);
    return new Outline(tally, write, rows, notTrue(filter), null);
  }

  private Outline append(Select staged, SourceGuards.Counted source) {
    Expr held =
        Exprs.or(
            memory.batch.map(Batch::mayBeHeld).orElse(FALSE),
            memory.files.map(LoadedFiles::mayBeHeld).orElse(FALSE));
    Select rows = held.equals(FALSE) ? staged : unheld(staged, held);
    Expr inserted = held.equals(FALSE) ? source.effective() : workspace.count("inserted", TRUE);
    workspace.capture("counts", "Count the new rows", rows.relation().orElseThrow());
    Tally tally = new Tally(source.read(), inserted, ZERO, ZERO, source.rejected(), false);
    return new Outline(tally, WholeWrites.append(rows, target, tally), rows, TRUE, null);
  }

  /** The rows of a batch that its earlier run, which stopped, has not appended. */
  private Select unheld(Select staged, Expr held) {
    List<Column> columns =
        staged.items().stream()
            .map(item -> decision.target().schema().find(item.name()).orElseThrow())
            .toList();
    Select fresh =
        HeldRows.without(
            staged,
            Select.of(target.items(columns))
                .from(target.rows())
                .where(and(target.everything(), held)),
            values -> HeldRows.compared(decision, values).stream().map(Exprs::exact).toList());
    Relation.Table kept =
        workspace.keep(
            "fresh", "Leave out the rows that the table holds", "_rg_fresh", List.of(fresh));
    return RowShape.ofItems(kept.alias(), fresh.items()).carried(Map.of()).from(kept);
  }

  private Commit commit(Outline outline, Optional<SideWrite> notes) {
    memory.counted(outline.tally());
    memory.restore.ifPresent(guard -> guard.record(outline.rows(), outline.tally()));
    Optional<ConsumedWrites> consumed =
        memory.consumed.map(unused -> new ConsumedWrites(decision, workspace, memory));
    Optional<SideWrite> remembered = consumed.map(rows -> rows.remember(stage));
    Optional<SideWrite> files =
        memory
            .files
            .map(loaded -> loaded.write(outline.tally()))
            .or(() -> LoadedFiles.ofBackfill(decision, memory.ledger.table()));
    Commit commit =
        commit(outline, Stream.of(notes, remembered, files).flatMap(Optional::stream).toList());
    List<Step> undo = new ArrayList<>(commit.undo());
    consumed.ifPresent(rows -> undo.addAll(rows.unmark()));
    memory.files.ifPresent(loaded -> undo.addAll(loaded.unmark()));
    return new Commit(commit.write(), commit.finish(), undo);
  }

  private Commit commit(Outline outline, List<SideWrite> sides) {
    Commits commits = new Commits(decision, memory, target, outline.write().setUp());
    if (decision.quarantines()) {
      commits.beside(
          new Quarantine(decision, runId)
              .write(stage, outline.verdicts(), outline.tally().rejected()));
    }
    sides.forEach(commits::beside);
    commits.beside(new PremiseSteps(decision, workspace).voiding(memory.ledger));
    Evolution evolution = decision.target().evolution();
    if (!evolution.recreates()) {
      return commits.writing(outline.write().statements(), outline.tally().read());
    }
    Select rows = WholeWrites.padded(outline.rows(), decision.target().schema().columns());
    return commits.rebuilding(
        memory.schema.rebuild(evolution.before(), rows, "refreshed"), outline.tally().read());
  }
}
