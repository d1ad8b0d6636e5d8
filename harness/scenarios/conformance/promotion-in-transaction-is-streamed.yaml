about: Without an AOF too, a write that follows REPLICAOF NO ONE within a transaction reaches the node's replicas.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
config: {replica-read-only: "no", repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET shared v, expect: OK}
  - sync: [b, c]
  - {at: b, send: MULTI, expect: OK}
  - {at: b, send: REPLICAOF NO ONE, expect: QUEUED}
  - {at: b, send: SET k v, expect: QUEUED}
  - {at: b, send: EXEC, expect: [OK, OK]}
  - {at: c, send: GET k, expect: v, within: 20s}
