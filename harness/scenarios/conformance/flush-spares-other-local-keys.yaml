about: A writable replica still reaps its own key after another database has been flushed.
nodes:
  a: {}
  b: {replicaof: a}
config: {replica-read-only: "no"}
steps:
  - {at: b, send: SET own v PX 1500, expect: OK}
  - {at: a, send: SELECT 1, expect: OK}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: FLUSHDB, expect: OK}
  - sync: b
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
forbid: all
