about: A replica whose clock is behind serves a dead value while the deletion is held up, and keeps it after promotion.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a, clock: -60s}
steps:
  - {at: a, send: SET k v PX 1000, expect: OK}
  - sync: [b]
  - partition: [a, b]
  - {at: a, send: GET k, expect: null, within: 5s}
  - sleep: 100ms
  - {at: b, send: GET k, expect: v}
  - kill: a
  - promote: b
  - {at: b, send: GET k, expect: v}
anomalies: [late-read: k]
forbid: [early-expiry, lost-write]
