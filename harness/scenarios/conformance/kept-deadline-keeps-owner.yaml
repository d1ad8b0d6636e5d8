about: On a writable replica, SET with KEEPTTL leaves the reaping to whoever set the deadline.
nodes:
  a: {}
  b: {replicaof: a}
config: {replica-read-only: "no"}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET theirs v PX 1500, expect: OK}
  - sync: b
  - {at: b, send: SET theirs w KEEPTTL, expect: OK}
  - {at: b, send: SET own v PX 1500, expect: OK}
  - {at: b, send: SET own w KEEPTTL, expect: OK}
  - {at: b, info: expired_keys, expect: 1, within: 10s}
  - sleep: 1s
  - {at: b, send: DBSIZE, expect: 1}
