about: Two replicas down a chain, an expired key is hidden but counted until the primary's deletion arrives.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v PX 500, expect: OK}
  - sync: [b, c]
  - {at: c, send: GET k, expect: null, within: 5s}
  - {at: c, send: DBSIZE, expect: 1}
  - {at: a, send: GET k, expect: null, say: "The primary's own read reaps it, and the deletion travels down."}
  - sync: [b, c]
  - {at: c, send: DBSIZE, expect: 0}
  - {at: c, info: expired_keys, expect: 0}
forbid: all
