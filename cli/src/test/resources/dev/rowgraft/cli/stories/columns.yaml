name: A first file with only a header fixes no wrong type
files: {d.csv: "id,v\n", p.yaml: "{target: t, source: {file: d.csv}, keys: [id], incremental: {column: id}}"}
steps:
  - call: run p.yaml
  - {files: {d.csv: "id,v\n8,a\n9,b\n"}, call: run p.yaml}
  - {files: {d.csv: "id,v\n8,a\n9,b\n10,c\n11,d\n"}, call: run p.yaml}
  - {query: SELECT count(*) FROM t, rows: ["4"]}
---
name: A column that was all NULL takes the type of its first values
files: {d.jsonl: "{\"id\":1,\"v\":\"none\",\"rev\":null}\n", p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], sequence-by: [rev]}"}
steps:
  - call: run p.yaml
  - {files: {d.jsonl: "{\"id\":1,\"v\":\"nine\",\"rev\":9}\n{\"id\":1,\"v\":\"ten\",\"rev\":10}\n"}, call: run p.yaml, may-stop: [retype]}
  - {query: SELECT v FROM t, rows: [ten]}
---
name: A full refresh from a text file keeps the table's types and key
files: {d.csv: "id,amount,zip\n1,1234567890123456.78,12345\n"}
steps:
  - sql: CREATE TABLE t(id BIGINT PRIMARY KEY, amount DECIMAL(18,2) NOT NULL, zip VARCHAR)
  - call: update t --from d.csv --key id --full-refresh
  - {query: "SELECT amount::VARCHAR, typeof(zip) FROM t", rows: ["1234567890123456.78,VARCHAR"]}
---
name: A JSON key that is absent erases nothing unless the plan says so
files:
  d.jsonl: "{\"id\":1,\"name\":\"anna\"}\n{\"id\":2,\"city\":\"Chur\"}\n"
  plain.yaml: "{target: t, source: {file: d.jsonl}, keys: [id]}"
  keep.yaml: "{target: t, source: {file: d.jsonl, absent-keys: keep}, keys: [id]}"
  clear.yaml: "{target: t, source: {file: d.jsonl, absent-keys: clear}, keys: [id]}"
steps:
  - sql: CREATE TABLE t AS FROM (VALUES (1, 'ann', 'Oslo'), (2, 'bo', 'Bern')) x(id, name, city)
  - {call: run plain.yaml, stops: [absent-keys]}
  - call: run keep.yaml
  - {query: FROM t ORDER BY id, rows: ["1,anna,Oslo", "2,bo,Chur"]}
  - call: run clear.yaml
  - {query: FROM t ORDER BY id, rows: ["1,anna,", "2,,Chur"]}
---
name: An array that holds only the marker is unchanged
files:
  d.jsonl: "{\"id\":1,\"tags\":[\"x\",\"y\"],\"lsn\":1,\"op\":\"c\"}\n{\"id\":1,\"tags\":[\"__same\"],\"lsn\":2,\"op\":\"u\"}\n"
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mode: cdc, sequence-by: [lsn], cdc: {column: op, unchanged-marker: __same}}"
steps:
  - call: run p.yaml
  - {query: "SELECT array_to_string(tags, '') FROM t", rows: [xy]}
---
name: Epoch numbers and nested fields are read as the plan says
files:
  d.jsonl: "{\"row\":{\"id\":1,\"born\":19783},\"at\":1709287200000}\n"
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mapping: {id: row.id, born: row.born}, convert: {born: epoch-days, at: epoch-millis}}"
steps:
  - call: run p.yaml
  - {query: "SELECT id, born, epoch(\"at\")::BIGINT FROM t", rows: ["1,2024-03-01,1709287200"]}
---
name: Debezium's envelopes are applied as they come
files:
  d.jsonl: |
    {"before":null,"after":{"id":1,"name":"Ann"},"source":{"connector":"postgresql","lsn":100},"op":"r","ts_ms":1}
    {"before":null,"after":{"id":2,"name":"Bo"},"source":{"connector":"postgresql","lsn":100},"op":"r","ts_ms":1}
    {"before":{"id":2,"name":""},"after":null,"source":{"connector":"postgresql","lsn":120},"op":"d","ts_ms":2}
    null
    {"before":null,"after":{"id":1,"name":"Anna"},"source":{"connector":"postgresql","lsn":1000},"op":"u","ts_ms":3}
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mode: cdc, cdc: {format: debezium}}"
steps:
  - call: run p.yaml
  - {query: "SELECT id, name FROM t", rows: ["1,Anna"]}
---
name: A folder is loaded once, with its partition columns
files:
  in/day=2024-05-01/a.csv: "id,v\n1,a\n"
  in/day=2024-05-01/b.csv: "v,id\nb,2\n"
  in/day=2024-05-01/_SUCCESS: ""
  p.yaml: "{target: t, source: {file: 'in/**/*.csv', only-new: true}, mode: append}"
steps:
  - call: run p.yaml
  - call: run p.yaml
  - {files: {in/day=2024-05-02/a.csv: "id,v\n3,c\n"}, call: run p.yaml}
  - {query: "SELECT id, v, day FROM t ORDER BY id", rows: ["1,a,2024-05-01", "2,b,2024-05-01", "3,c,2024-05-02"]}
---
name: A load time is set on the rows that change, and on no other
files:
  d.csv: "id,qty,price\n1,2,3\n2,1,4\n3,0,9\n"
  p.yaml: "{target: t, source: {file: d.csv}, keys: [id], where: s.qty > 0, computed: {total: s.qty * s.price, loaded_at: CURRENT_TIMESTAMP}}"
steps:
  - call: run p.yaml --now 2024-05-01T00:00:00Z
  - {files: {d.csv: "id,qty,price\n1,2,3\n2,5,4\n"}, call: "run p.yaml --now 2024-05-02T00:00:00Z"}
  - {query: "SELECT id, total, day(loaded_at) FROM t ORDER BY id", rows: ["1,6,1", "2,20,2"]}
---
name: An update takes only the rows that its condition picks
files: {d.csv: "id,qty\n1,0\n2,5\n"}
steps:
  - call: update t --from d.csv --key id --where qty>0
  - {query: FROM t, rows: ["2,5"]}
---
name: Only new files cannot show what is gone
files: {in/a.csv: "id\n1\n", p.yaml: "{target: t, source: {file: in, only-new: true}, keys: [id], mode: sync}"}
steps:
  - {call: run p.yaml, stops: [only-new]}
---
name: An incremental plan of new files has a watermark, a backfill and a check
files:
  in/a.csv: "id,n\n1,5\n"
  p.yaml: "{target: t, source: {file: in, only-new: true}, mode: append, incremental: {column: n}}"
steps:
  - call: run p.yaml
  - call: check p.yaml
  - {call: watermark show p.yaml, says: ["5"]}
  - {files: {in/b.csv: "id,n\n2,1\n3,6\n"}, call: run p.yaml}
  - call: backfill p.yaml --from 0 --to 10 --step 5
  - {call: run p.yaml, says: ["0 read"]}
  - {query: SELECT id FROM t ORDER BY id, rows: ["1", "2", "3"]}
---
name: A plan that empties its own table still knows its files
files:
  in/a.csv: "id\n1\n"
  p.yaml: "{target: t, source: {file: in, only-new: true}, mode: append, before: DELETE FROM t}"
steps:
  - sql: CREATE TABLE t(id BIGINT)
  - call: run p.yaml
  - {files: {in/b.csv: "id\n2\n"}, call: run p.yaml}
  - call: run p.yaml
  - {query: FROM t, rows: ["2"]}
---
name: Events with no order of their own go by file and line
files:
  in/1.csv: "op,id,v\nI,1,a\nU,1,b\nI,2,c\n"
  p.yaml: "{target: t, source: {file: in, only-new: true}, keys: [id], sequence-by: [_file, _line], cdc: {column: op}}"
steps:
  - call: run p.yaml
  - {files: {in/3.csv: "op,id,v\nD,2,\n"}, call: run p.yaml}
  - {files: {in/2.csv: "op,id,v\nU,2,late\nU,1,d\n"}, call: run p.yaml}
  - {query: "SELECT id, v FROM t", rows: ["1,d"]}
---
name: A field that was all NULL takes the type of its first values, and a declared column does not
files:
  d.jsonl: "{\"row\":{\"id\":1,\"n\":null},\"zip\":null}\n"
  p.yaml: "{target: t, source: {file: d.jsonl, columns: {zip: string}}, keys: [id], mapping: {id: row.id, n: row.n}}"
steps:
  - call: run p.yaml
  - {files: {d.jsonl: "{\"row\":{\"id\":1,\"n\":7},\"zip\":12345}\n"}, call: run p.yaml}
  - {query: "SELECT typeof(n), typeof(zip) FROM t", rows: ["BIGINT,VARCHAR"]}
---
name: Envelopes with no schema need convert for their dates, and flat events are no envelopes
files:
  d.jsonl: |
    {"before":null,"after":{"id":1,"born":19783},"source":{"lsn":100},"op":"c"}
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], cdc: {format: debezium}, convert: {born: epoch-days}}"
steps:
  - call: run p.yaml
  - {query: "SELECT born FROM t", rows: ["2024-03-01"]}
  - {files: {d.jsonl: "{\"id\":1,\"__op\":\"c\"}\n"}, call: run p.yaml, stops: [cdc.column]}
---
name: The other kinds of value in an envelope are decoded, or left unchanged
files:
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], cdc: {format: debezium}}"
  d.jsonl: |
    {"schema":{"fields":[{"field":"after","fields":[{"field":"id","type":"int32"},{"field":"opens","type":"int64","name":"io.debezium.time.MicroTime"},{"field":"doc","type":"string","name":"io.debezium.data.Json"},{"field":"rate","type":"struct","name":"io.debezium.data.VariableScaleDecimal"},{"field":"days","type":"array","items":{"type":"int32","name":"io.debezium.time.Date"}},{"field":"raw","type":"bytes"}]}]},"payload":{"op":"c","source":{"lsn":1},"after":{"id":1,"opens":34200000001,"doc":"{\"a\": [1]}","rate":{"scale":3,"value":"BNI="},"days":[0,1],"raw":"aGk="}}}
    {"schema":{"fields":[{"field":"after","fields":[{"field":"id","type":"int32"},{"field":"opens","type":"int64","name":"io.debezium.time.MicroTime"},{"field":"doc","type":"string","name":"io.debezium.data.Json"},{"field":"rate","type":"struct","name":"io.debezium.data.VariableScaleDecimal"},{"field":"days","type":"array","items":{"type":"int32","name":"io.debezium.time.Date"}},{"field":"raw","type":"bytes"}]}]},"payload":{"op":"u","source":{"lsn":2},"after":{"id":1,"opens":34200000002,"doc":"__debezium_unavailable_value","rate":{"scale":3,"value":"BNI="},"days":[0,2],"raw":"X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=="}}}
steps:
  - call: run p.yaml
  - {query: "SELECT opens, doc->>'$.a[0]', rate::DECIMAL(9,3), days[2], decode(raw) FROM t", rows: ["09:30:00.000002,1,1.234,1970-01-03,hi"]}
---
name: An empty JSON file is a source with no rows
files:
  d.jsonl: ""
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mapping: {id: row.id}, ignore: [x], where: s.x > 0}"
  sync.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mapping: {id: row.id}, ignore: [x], where: s.x > 0, mode: sync}"
steps:
  - {call: run p.yaml, says: [not created]}
  - {files: {d.jsonl: "{\"row\":{\"id\":1},\"x\":1}\n"}, call: run p.yaml}
  - {files: {d.jsonl: "[]"}, call: run p.yaml}
  - {call: run sync.yaml, stops: [allow-empty-source]}
  - {query: FROM t, rows: ["1"]}
  - call: run sync.yaml --allow-deletes
  - {query: SELECT count(*) FROM t, rows: ["0"]}
---
name: A rule that adds keeps the name that a later row lacks
files:
  d.jsonl: "{\"id\":1,\"n\":2,\"qty\":1,\"name\":\"x\"}\n{\"id\":1,\"n\":3,\"qty\":2}\n{\"id\":2,\"n\":3,\"qty\":2,\"name\":\"y\"}\n{\"id\":2,\"n\":4,\"qty\":2}\n"
  p.yaml: "{target: t, source: {file: d.jsonl, absent-keys: keep}, keys: [id], incremental: {column: n}, rules: [{when: matched, then: update, set: {qty: t.qty + s.qty, name: s.name, n: s.n}}, {when: not-matched, then: insert}]}"
steps:
  - call: run p.yaml
  - call: run p.yaml
  - {query: "SELECT id, qty, name FROM t ORDER BY id", rows: ["1,3,x", "2,4,y"]}
---
name: A join keeps an absent key too
files:
  d.jsonl: "{\"id\":1,\"name\":\"anna\"}\n{\"id\":2,\"city\":\"Chur\"}\n"
  u.yaml: "{target: t, source: {file: d.jsonl}, join: s.id = t.id}"
  p.yaml: "{target: t, source: {file: d.jsonl, absent-keys: keep}, join: s.id = t.id, update-columns: [name, city]}"
steps:
  - sql: CREATE TABLE t AS FROM (VALUES (1, 'ann', 'Oslo'), (2, 'bo', 'Bern')) x(id, name, city)
  - {call: run u.yaml, stops: [absent-keys]}
  - call: run p.yaml
  - {query: FROM t ORDER BY id, rows: ["1,anna,Oslo", "2,bo,Chur"]}
---
name: An incremental upsert keeps absent keys beside a new column and a bad row
files:
  d.jsonl: "{\"id\":1,\"n\":7,\"name\":\"anna\",\"x\":1}\n{\"id\":2,\"n\":7,\"city\":\"Chur\"}\n{\"id\":\"bad\",\"n\":7}\n"
  p.yaml: "{target: t, source: {file: d.jsonl, absent-keys: keep}, keys: [id], incremental: {column: n}, bad-rows: quarantine, schema: {new-columns: add}}"
steps:
  - sql: CREATE TABLE t AS FROM (VALUES (1, 1,'ann', 'Oslo'), (2, 1, 'bo', 'Bern')) x(id, n, name, city)
  - call: run p.yaml --dry-run
  - call: run p.yaml
  - call: run p.yaml
  - {query: FROM t ORDER BY id, rows: ["1,7,anna,Oslo,1", "2,7,bo,Chur,"]}
  - {query: SELECT count(*) FROM t__rejected, rows: ["1"]}
---
name: A declared column may hold anything in the rows that where leaves out
files:
  d.csv: "id,kind,qty\n1,a,5\n2,total,n/a\n"
  p.yaml: "{target: t, source: {file: d.csv, columns: {qty: int64}}, keys: [id], where: \"s.kind = 'a'\", computed: {twice: s.qty * 2}}"
steps:
  - call: run p.yaml
  - {query: "SELECT id, twice, typeof(qty) FROM t", rows: ["1,10,BIGINT"]}
---
name: What is computed from a column with no value has no type yet
files:
  d.csv: "id,qty,price\n1,2,\n"
  p.yaml: "{target: t, source: {file: d.csv}, keys: [id], computed: {total: s.qty * s.price}}"
steps:
  - call: run p.yaml
  - {files: {d.csv: "id,qty,price\n2,3,1.25\n"}, call: run p.yaml}
  - {query: "SELECT total::DOUBLE, typeof(total) <> 'VARCHAR' FROM t WHERE id = 2", rows: ["3.75,true"]}
---
name: Paths of different shapes order rows only if the plan says so
files:
  in/a.csv: "id,v\n1,a\n"
  in/later.csv: "id,v\n1,b\n"
  u.yaml: "{target: t, source: {file: in}, keys: [id], sequence-by: [_file]}"
  p.yaml: "{target: t, source: {file: in, columns: {_file: string}}, keys: [id], sequence-by: [_file], mapping: {origin: _file}}"
steps:
  - {call: run u.yaml, stops: [source.columns]}
  - call: run p.yaml
  - {query: "FROM t", rows: ["1,b,in/later.csv"]}
---
name: A full refresh that widens a column keeps its constraints
files: {d.csv: "b,id\n1.5,1\n", p.yaml: "{target: t, source: {file: d.csv}, keys: [id], full-refresh: true, schema: {types: widen}}"}
steps:
  - sql: CREATE TABLE t(id INTEGER PRIMARY KEY, b INTEGER CHECK (b > 0))
  - call: run p.yaml
  - {query: "SELECT id, b::DOUBLE, (SELECT count(*) FROM duckdb_constraints() WHERE table_name='t' AND constraint_type IN ('PRIMARY KEY','CHECK')) FROM t", rows: ["1,1.5,2"]}
---
name: A landing folder of envelopes gains columns and soft deletes
files:
  in/1.jsonl: |
    {"before":null,"after":{"id":1,"name":"Ann","note":null},"source":{"lsn":100},"op":"c"}
  p.yaml: "{target: t, source: {file: in, only-new: true}, keys: [id], cdc: {format: debezium, soft-delete: gone}, computed: {at: CURRENT_TIMESTAMP}, schema: {new-columns: add}}"
steps:
  - call: run p.yaml
  - files: {in/2.jsonl: "null\n"}
    call: run p.yaml
  - files:
      in/3.jsonl: |
        {"before":{"id":1},"after":null,"source":{"lsn":200},"op":"d"}
        {"before":null,"after":{"id":2,"name":"Bo","note":5,"x":true},"source":{"lsn":300},"op":"c"}
    call: run p.yaml
  - {query: "SELECT id, name, gone, typeof(note), x FROM t ORDER BY id", rows: ["1,Ann,true,BIGINT,", "2,Bo,false,BIGINT,true"]}
---
name: Another file with the same row makes no version
files:
  a.csv: "id,v\n1,a\n"
  p.yaml: "{target: t, source: {file: '*.csv', only-new: true}, keys: [id], mode: scd2, computed: {origin: s._file, line: s._line}}"
steps:
  - call: run p.yaml --now 2024-01-01T00:00:00Z
  - {files: {b.csv: "id,v\n2,b\n1,a\n"}, call: "run p.yaml --now 2024-01-02T00:00:00Z"}
  - {query: "SELECT id, origin, line FROM t ORDER BY id", rows: ["1,a.csv,2", "2,b.csv,2"]}
---
name: A key in two new files needs an order
files:
  in/1.csv: "id,v\n1,a\n"
  in/2.csv: "id,v\n1,b\n"
  p.yaml: "{target: t, source: {file: in, only-new: true}, keys: [id]}"
steps:
  - {call: run p.yaml, stops: [_file]}
---
name: An epoch value may have a fraction or an exponent
files:
  d.csv: "id,a,b\n1,1709287200.25,20240\n2,1.7092872e9,\n"
  p.yaml: "{target: t, source: {file: d.csv}, keys: [id], convert: {a: epoch-seconds, b: epoch-days}}"
steps:
  - call: run p.yaml
  - {query: "SELECT epoch_ms(a), b FROM t ORDER BY id", rows: ["1709287200250,2025-06-01", "1709287200000,"]}
---
name: A code in a struct field does not overwrite another key
files:
  d.jsonl: '{"r":{"id":"007","v":"bond"}}'
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mapping: {id: r.id, v: r.v}}"
steps:
  - sql: CREATE TABLE t AS SELECT 7 id, 'seven' v
  - {call: run p.yaml, stops: ["007"]}
  - {files: {d.jsonl: '{"r":{"id":"7","v":"bond"}}'}, call: run p.yaml}
  - {query: FROM t, rows: ["7,bond"]}
---
name: A struct field of an inner struct that is NULL all night is NULL
files:
  d.jsonl: '{"r":{"id":1,"a":{"zip":"02134","geo":{"lat":1.5}}}}'
  p.yaml: "{target: t, source: {file: d.jsonl}, keys: [id], mapping: {id: r.id, zip: r.a.zip, lat: r.a.geo.lat}}"
steps:
  - call: run p.yaml
  - {files: {d.jsonl: '{"r":{"id":2,"a":null}}'}, call: run p.yaml}
  - {query: "SELECT id, zip, lat::DOUBLE FROM t ORDER BY id", rows: ["1,02134,1.5", "2,,"]}
  - {files: {d.jsonl: '{"r":{"id":3,"a":"unknown"}}'}, call: run p.yaml, stops: [r.a.zip]}
---
name: A test for a word also works on a night when the column has only numbers
files:
  d.csv: "id,n,code,day\n1,5,100,2024-01-31\n2,n/a,200,-\n3,7,TEST,-\n"
  p.yaml: |
    target: t
    source: {file: d.csv}
    keys: [id]
    ignore: [code]
    where: s.code NOT IN ('TEST', '0')
    computed: {n: "CAST(NULLIF(s.n, 'n/a') AS INT64)", day: "CAST(NULLIF(s.day, '-') AS DATE)"}
  order.yaml: "{target: u, source: {file: d.csv}, keys: [id], where: s.code > '5'}"
steps:
  - call: run p.yaml
  - {files: {d.csv: "id,n,code,day\n4,6,300,2024-02-01\n5,1,0,2024-02-01\n"}, call: run p.yaml}
  - {query: FROM t ORDER BY id, rows: ["1,5,2024-01-31", "2,,", "4,6,2024-02-01"]}
  - {call: run order.yaml, stops: [source.columns]}
---
name: A full refresh of rules adds no column that they only read
files:
  d.csv: "k,amt,seq\n1,1,1\n1,2,5\n"
  p.yaml: "{target: t, source: {file: d.csv}, keys: [k], incremental: {column: seq}, rules: [{when: matched, then: update, set: {bal: t.bal + s.amt, seq: s.seq}}, {when: not-matched, then: insert, set: {bal: s.amt, seq: s.seq}}]}"
steps:
  - sql: CREATE TABLE t(k INT, bal INT, seq INT)
  - call: run p.yaml --full-refresh
  - {query: FROM t, rows: ["1,3,5"]}
---
name: A column that a plan takes as text keeps its spelling on a night of only numbers
files:
  f.csv: "sku,code,qty\n1.10,1,1\n"
  p.yaml: |
    {target: t, source: {file: f.csv}, keys: [sku], where: "s.code <> 'TEST'", computed: {sku: "NULLIF(s.sku, 'n/a')"}}
steps:
  - call: run p.yaml
  - {files: {f.csv: "sku,code,qty\n1.10,2,2\nA7,3,1\nB8,TEST,1\n"}, call: run p.yaml}
  - {query: FROM t ORDER BY ALL, rows: ["1.10,2,2", "A7,3,1"]}
---
name: A full refresh keeps the type of a column that set fills
files: {p.yaml: "{target: t, source: {table: s}, keys: [k], rules: [{when: not-matched, then: insert, set: {amt: s.amt * 0.01}}]}"}
steps:
  - sql: CREATE TABLE s AS SELECT 1 k, 150 amt; CREATE TABLE t(k INT, amt DECIMAL(12,2))
  - call: run p.yaml --full-refresh
  - {query: FROM t, rows: ["1,1.50"]}
