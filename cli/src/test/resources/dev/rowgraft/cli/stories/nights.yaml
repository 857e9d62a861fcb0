name: A retention delete in before does not double a row that was changed in the target
files: {p.yaml: "{target: t, source: {table: src}, mode: append, incremental: {column: ts}, before: [{sql: DELETE FROM t WHERE ts < 0, only: incremental}], after: UPDATE t SET st = upper(st)}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, 10 ts, 'a' st
  - call: run p.yaml
  - call: run p.yaml
  - {query: SELECT count(*) FROM t, rows: ["1"]}
---
name: One append run for each region by a variable loads every region
files: {p.yaml: "{target: t, source: {query: \"SELECT * FROM src WHERE r = '${var('r')}'\"}, mode: append, incremental: {column: ts}, target-filter: \"t.r = '${var('r')}'\"}"}
steps:
  - sql: CREATE TABLE src AS FROM (VALUES (1, 100, 'eu'), (2, 50, 'us')) x(id, ts, r)
  - call: run p.yaml --var r=eu
  - {call: run p.yaml --var r=us, may-stop: [target-filter]}
  - {query: SELECT id FROM t ORDER BY 1, rows: ["1", "2"]}
---
name: A rule that adds takes both of a night's rows for one key
files: {p.yaml: "{target: t, source: {table: src}, keys: [k], sequence-by: ts, incremental: {column: ts}, rules: [{when: matched, then: update, set: {q: t.q + s.q, ts: s.ts}}, {when: not-matched, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 k, 5 q, 10 ts
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 2, 11), (1, 3, 12)
  - call: run p.yaml
  - {query: SELECT q FROM t, rows: ["10"]}
  - call: run p.yaml --full-refresh
  - {query: SELECT q FROM t, rows: ["10"]}
---
name: A renamed plan keeps its batch ids
files:
  old/a.yaml: "{target: t, source: {table: src}, mode: append}"
  new/b.yaml: "{target: t, source: {table: src}, mode: append}"
steps:
  - sql: CREATE TABLE src AS SELECT 1 id
  - call: run old --batch-id mon
  - call: run new --batch-id mon
  - {query: SELECT id FROM t, rows: ["1"]}
---
name: A plan whose part of a shared table was emptied loads it anew
files:
  plans/eu.yaml: "{target: t, source: {table: eu}, keys: [id], incremental: {column: ts}, target-filter: t.r = 'eu'}"
  plans/us.yaml: "{target: t, source: {table: us}, keys: [id], incremental: {column: ts}, target-filter: t.r = 'us'}"
steps:
  - sql: CREATE TABLE eu AS SELECT 1 id, 10 ts, 'eu' r; CREATE TABLE us AS FROM (VALUES (2, 5, 'us'), (3, 50, 'us')) x(id, ts, r)
  - call: run plans
  - sql: DELETE FROM t WHERE r = 'us'
  - {call: run plans/us.yaml, may-stop: [watermark reset]}
  - {query: SELECT id FROM t ORDER BY 1, rows: ["1", "2", "3"]}
---
name: A second plan of a table is not held back by the first plan's times
files:
  plans/a.yaml: "{target: t, source: {table: a}, keys: [id], incremental: {column: ts}}"
  plans/b.yaml: "{target: t, source: {table: b}, keys: [id], mode: update-only, incremental: {column: ts}}"
steps:
  - sql: CREATE TABLE a AS SELECT 1 id, 100 ts; CREATE TABLE b AS SELECT 1 id, 'gold' tier, 50 ts; CREATE TABLE t(id INT, ts INT, tier VARCHAR)
  - call: run plans
  - {query: SELECT tier FROM t, rows: [gold]}
---
name: A retried batch with a load time outside its identity is already applied
files: {p.yaml: "{target: t, source: {query: 'SELECT *, now() AS loaded FROM src'}, mode: append, incremental: {column: ts, identity: [id, ts]}}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, 10 ts
  - call: run p.yaml --batch-id mon
  - {call: run p.yaml --batch-id mon, says: [already]}
---
name: Text times with two offsets are not put in the order of text
files: {p.yaml: "{target: t, source: {table: src}, keys: [id], incremental: {column: ts}}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, '2024-10-27T02:50:00+02:00' ts
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (2, '2024-10-27T02:10:00+01:00')
  - {call: run p.yaml, may-stop: [retype]}
  - {query: SELECT count(*) FROM t, rows: ["2"]}
---
name: Text dates with the day first are not put in the order of text
files: {p.yaml: "{target: t, source: {table: src}, keys: [id], incremental: {column: ts}}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, '31/01/2024' ts
  - {call: run p.yaml, may-stop: [retype]}
  - sql: INSERT INTO src VALUES (2, '01/02/2024')
  - {call: run p.yaml, may-stop: [retype]}
  - {query: SELECT count(*) FROM t, rows: ["2"]}
---
name: A rule that adds takes a late row in the lookback under sequence-by
files: {p.yaml: "{target: t, source: {table: src}, keys: [k], sequence-by: ts, incremental: {column: ts, lookback: 10}, rules: [{when: matched, then: update, set: {q: t.q + s.q, ts: s.ts}}, {when: not-matched, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 k, 5 q, 20 ts
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 2, 15)
  - call: run p.yaml
  - {query: SELECT q FROM t, rows: ["7"]}
---
name: A rule that adds a grouped query does not add on a rerun
files: {p.yaml: "{target: t, source: {query: 'SELECT k, sum(q)::INT q, max(ts) ts FROM src WHERE ts >= ${watermark} GROUP BY k'}, keys: [k], incremental: {column: ts, initial: 0}, rules: [{when: matched, then: update, set: {q: t.q + s.q, ts: s.ts}}, {when: not-matched, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS FROM (VALUES (1, 5, 10), (1, 2, 20)) x(k, q, ts)
  - {call: run p.yaml, may-stop: [watermark, identity]}
  - {call: run p.yaml, may-stop: [watermark, identity]}
  - {query: SELECT q FROM t, rows: ["7"]}
---
name: A rule that adds does not add a row again whose note was edited
files: {p.yaml: "{target: t, source: {table: src}, keys: [k], incremental: {column: ts}, rules: [{when: matched, then: update, set: {q: t.q + s.q, ts: s.ts}}, {when: not-matched, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 k, 5 q, 10 ts, 'a' note
  - call: run p.yaml
  - sql: UPDATE src SET note = 'b'
  - {call: run p.yaml, may-stop: [identity]}
  - {query: SELECT q FROM t, rows: ["5"]}
---
name: A before delete on a shared table loses no row
files:
  plans/eu.yaml: "{target: t, source: {table: eu}, keys: [id], incremental: {column: ts}, before: [{sql: DELETE FROM t WHERE ts BETWEEN 20 AND 30, only: incremental}]}"
  plans/us.yaml: "{target: t, source: {table: us}, keys: [id], incremental: {column: ts}}"
steps:
  - sql: CREATE TABLE eu AS FROM (VALUES (1, 10), (2, 20), (3, 30)) x(id, ts); CREATE TABLE us AS SELECT 9 id, 100 ts
  - call: run plans
  - call: run plans
  - {query: SELECT id FROM t ORDER BY 1, rows: ["1", "2", "3", "9"]}
---
name: A backfill of an append with a before delete does not crash
files: {p.yaml: "{target: t, source: {table: src}, mode: append, incremental: {column: ts}, before: [{sql: DELETE FROM t WHERE ts < 0, only: incremental}]}"}
steps:
  - sql: CREATE TABLE src AS FROM (VALUES (1, 10), (2, 20)) x(id, ts)
  - call: run p.yaml
  - call: backfill p.yaml --from 0 --to 10 --step 10
---
name: A backfill keeps the newer row where the incremental column is not stored
files: {p.yaml: "{target: t, source: {table: src}, keys: [id], ignore: [ts], incremental: {column: ts, from: state, initial: 40}}"}
steps:
  - sql: CREATE TABLE src AS FROM (VALUES (1, 'old', 5), (1, 'new', 50)) x(id, v, ts)
  - call: run p.yaml
  - {call: backfill p.yaml --from 0 --to 40 --step 40, may-stop: [ignore, store]}
  - {query: SELECT v FROM t, rows: [new]}
---
name: A late row does not bring back a key that a rule deleted
files: {p.yaml: "{target: t, source: {table: src}, keys: [id], sequence-by: ts, incremental: {column: ts, lookback: 20}, ignore: [gone], rules: [{when: matched, if: s.gone, then: delete}, {when: matched, then: update}, {when: not-matched, if: NOT s.gone, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS FROM (VALUES (1, 10, false), (2, 11, false)) x(id, ts, gone)
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 20, true)
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 15, false)
  - call: run p.yaml
  - {query: SELECT id FROM t, rows: ["2"]}
---
name: Setting the watermark to its own value does not double a row that was changed in the target
files: {p.yaml: "{target: t, source: {table: src}, mode: append, incremental: {column: ts}, after: UPDATE t SET st = upper(st)}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, 20 ts, 'a' st
  - call: run p.yaml
  - call: watermark set p.yaml 20
  - {call: run p.yaml, may-stop: [identity]}
  - {query: SELECT count(*) FROM t, rows: ["1"]}
---
name: A rerun is not refused once the plan's rows have left its target filter
files: {p.yaml: "{target: t, source: {table: src}, keys: [id], incremental: {column: ts}, target-filter: t.st = 'open'}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, 'open' st, 10 ts
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 'closed', 20)
  - call: run p.yaml
  - call: run p.yaml
---
name: A before statement on a target that does not exist yet names its fix
files: {p.yaml: "{target: t, source: {table: src}, mode: append, incremental: {column: ts}, before: DELETE FROM t WHERE ts >= 20}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, 10 ts
  - {call: run p.yaml, may-stop: ["only: incremental"]}
---
name: A plan that stores its watermark needs no from state
files: {p.yaml: "{target: t, source: {table: src}, mode: append, ignore: [ts], incremental: {column: ts}}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 id, 10 ts
  - call: run p.yaml
---
name: A rule that adds does not add again what a repair brought
files: {p.yaml: "{target: t, source: {table: src}, keys: [k], incremental: {column: ts}, rules: [{when: matched, then: update, set: {q: t.q + s.q, ts: s.ts}}, {when: not-matched, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 k, 5 q, 10 ts; CREATE TABLE good AS SELECT 1 k, 7 q, 20 ts
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 2, 20), (1, 100, 30)
  - call: diff good t --left jdbc:duckdb:rowgraft.duckdb --right jdbc:duckdb:rowgraft.duckdb --key k --repair
  - {call: run p.yaml, stops: [watermark set]}
  - call: watermark set p.yaml 20
  - call: run p.yaml
  - {query: SELECT q FROM t, rows: ["107"]}
---
name: A rule that adds goes on after a repair that brought none of its rows
files: {p.yaml: "{target: t, source: {table: src}, keys: [k], incremental: {column: ts}, rules: [{when: matched, then: update, set: {q: t.q + s.q, ts: s.ts}}, {when: not-matched, then: insert}]}"}
steps:
  - sql: CREATE TABLE src AS SELECT 1 k, 5 q, 10 ts; CREATE TABLE good AS SELECT 1 k, 6 q, 10 ts
  - call: run p.yaml
  - sql: INSERT INTO src VALUES (1, 2, 10)
  - call: diff good t --left jdbc:duckdb:rowgraft.duckdb --right jdbc:duckdb:rowgraft.duckdb --key k --repair
  - {call: run p.yaml, stops: [watermark reset]}
  - call: watermark reset p.yaml
  - call: run p.yaml
  - {query: SELECT q FROM t, rows: ["8"]}
---
name: The rows that a repair from an older table took away are loaded again
files:
  plans/a.yaml: "{target: t, source: {table: src}, mode: append, incremental: {column: ts}}"
  plans/u.yaml: "{target: u, source: {table: src}, keys: [k], incremental: {column: ts, from: state}}"
steps:
  - sql: CREATE TABLE src AS FROM (VALUES (1, 10), (2, 20), (3, 30)) x(k, ts); CREATE TABLE good AS FROM src WHERE k = 1
  - call: run plans
  - call: diff good t --left jdbc:duckdb:rowgraft.duckdb --right jdbc:duckdb:rowgraft.duckdb --key k --repair
  - call: diff good u --left jdbc:duckdb:rowgraft.duckdb --right jdbc:duckdb:rowgraft.duckdb --key k --repair
  - call: run plans
  - call: run plans
  - {query: FROM t UNION ALL FROM u ORDER BY k, rows: ["1,10", "1,10", "2,20", "2,20", "3,30", "3,30"]}
---
name: Rules that add take every row of the new files
files:
  in/a.csv: "k,amt\n1,1.25\n1,2.50\n"
  plans/plain.yaml: "{target: t, source: {file: ../in, only-new: true}, keys: [k], rules: [{when: matched, then: update, set: {bal: t.bal + s.amt}}, {when: not-matched, then: insert, set: {bal: s.amt}}]}"
  plans/ordered.yaml: "{target: u, source: {file: ../in, only-new: true}, keys: [k], sequence-by: [_file, _line], rules: [{when: matched, then: update, set: {bal: t.bal + s.amt, last: s.amt}}, {when: not-matched, then: insert, set: {bal: s.amt}}]}"
steps:
  - sql: CREATE TABLE t(k INT, bal DECIMAL(12,2)); CREATE TABLE u(k INT, bal DECIMAL(12,2), last DECIMAL(12,2))
  - call: run plans
  - {files: {in/b.csv: "k,amt\n1,4.00\n2,1.00\n", in/c.csv: "k,amt\n1,0.10\n"}, call: run plans}
  - call: run plans
  - {query: FROM t ORDER BY k, rows: ["1,7.85", "2,1.00"]}
  - {query: FROM u ORDER BY k, rows: ["1,7.85,0.10", "2,1.00,"]}
---
name: A plan that moves into a folder still knows its files
files: {in/a.csv: "id\n1\n", p.yaml: "{target: t, source: {file: in, only-new: true}, mode: append}"}
steps:
  - call: run p.yaml
  - {files: {plans/p.yaml: "{target: t, source: {file: ../in, only-new: true}, mode: append}"}, call: run plans/p.yaml}
  - {files: {in/b.csv: "id\n1\n"}, call: run plans/p.yaml}
  - call: run plans/p.yaml
  - {query: FROM t, rows: ["1", "1"]}
  - {files: {in/a.csv: "id\n2\n"}, call: run plans/p.yaml, stops: [a.csv]}
---
name: A late or corrected file does not overwrite the rows of later files
files:
  in/01.csv: "id,v\n1,old\n2,x\n"
  in/03.csv: "id,v\n1,new\n"
  p.yaml: "{target: t, source: {file: in, only-new: true}, keys: [id], sequence-by: [_file, _line]}"
steps:
  - call: run p.yaml
  - {files: {in/01.csv: "id,v\n1,old\n2,fixed\n"}, call: run p.yaml}
  - {files: {in/02.csv: "id,v\n1,late\n3,y\n"}, call: run p.yaml}
  - {call: run p.yaml, says: [0 read]}
  - {query: FROM t ORDER BY id, rows: ["1,new", "2,fixed", "3,y"]}
---
name: A lost last load of the same date as the one before is refused
files: {p.yaml: "{target: t, source: {table: src}, mode: append, incremental: {column: d}}"}
steps:
  - {sql: "CREATE TABLE src AS SELECT 1 id, DATE '2024-01-02' d", call: run p.yaml}
  - {sql: "INSERT INTO src VALUES (2, '2024-01-02')", call: run p.yaml}
  - {sql: DELETE FROM t WHERE id = 2}
  - {call: run p.yaml, stops: [last load]}
---
name: Switching only-new on quarantines nothing again
files: {x/1.csv: "k,v\n1,5\n2,bad\n", p.yaml: "{target: t, source: {file: x}, mode: append, bad-rows: quarantine}"}
steps:
  - {sql: "CREATE TABLE t(k INT, v INT)", call: run p.yaml}
  - {files: {p.yaml: "{target: t, source: {file: x, only-new: true}, mode: append, bad-rows: quarantine}"}, call: run p.yaml}
  - {query: "SELECT count(*), (SELECT count(*) FROM t) FROM t__rejected", rows: ["1,1"]}
