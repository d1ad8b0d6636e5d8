about: A primary without persistence that restarts comes back empty, and empties its replicas.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v, expect: OK}
  - sync: [b]
  - kill: a
  - start: a
  - sync: [b]
  - {at: a, send: GET k, expect: null}
  - {at: b, send: DBSIZE, expect: 0}
anomalies: [lost-write: k]
forbid: [resurrection, divergence, stuck]
