about: The middle node of a chain refuses FAILOVER, though it has a replica of its own.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
steps:
  - {at: b, send: FAILOVER, expect: {error: ERR}}
  - {at: a, send: SET k v, expect: OK}
  - {at: c, send: GET k, expect: v, within: 10s}
forbid: all
