about: RANDOMKEY on a replica must not name a hidden key, even when there is no other.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v EX 30, expect: OK}
  - sync: [b]
  - clock: {b: +40s}
  - {at: b, send: GET k, expect: null}
  - {at: b, send: RANDOMKEY, expect: null}
anomalies: [early-expiry: k]
forbid: [stale-read, resurrection]
