about: On a replica whose clock is a minute ahead, a key with a 30 s TTL is hidden from birth, and deleted on promotion.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a, clock: +60s}
steps:
  - {at: a, send: SET k v EX 30, expect: OK}
  - sync: [b]
  - {at: b, send: GET k, expect: null}
  - {at: b, send: DBSIZE, expect: 1}
  - promote: b
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
anomalies: [early-expiry: k]
forbid: [stale-read, lost-write]
