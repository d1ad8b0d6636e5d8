about: A writable replica reaps the keys that it gave a TTL, leaves its primary's, and passes no write on.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
config: {replica-read-only: "no"}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET theirs v PX 200, expect: OK}
  - sync: [b, c]
  - {at: b, send: SET own v PX 200, expect: OK}
  - {at: b, send: SET lasting v, expect: OK}
  - {at: b, send: DBSIZE, expect: 2, within: 10s}
  - sleep: 1s
  - {at: b, send: DBSIZE, expect: 2}
  - {at: c, send: DBSIZE, expect: 1}
  - {at: a, send: SET lasting w, expect: OK}
  - sync: [b, c]
  - {at: b, send: GET lasting, expect: w}
forbid: all
