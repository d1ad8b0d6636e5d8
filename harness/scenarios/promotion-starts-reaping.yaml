about: A promoted replica starts to reap the keys that it had only hidden, and its own replica resumes with a partial sync.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v PX 500, expect: OK}
  - sync: [b, c]
  - kill: a
  - {at: b, send: GET k, expect: null, within: 5s}
  - {at: b, info: expired_keys, expect: 0}
  - promote: b
  - {at: b, info: expired_keys, expect: 1, within: 10s}
  - sync: [c]
  - {at: c, send: DBSIZE, expect: 0}
  - {at: b, info: sync_partial_ok, expect: 1}
  - {at: b, info: sync_full, expect: 1}
forbid: all
