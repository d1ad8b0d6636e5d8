about: When a clock steps back, a key that was reported gone but not yet reaped returns.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v EX 20, expect: OK}
  - sync: [b]
  - clock: {b: +30s}
  - {at: b, send: GET k, expect: null}
  - clock: {b: +0s}
  - {at: b, send: GET k, expect: v}
anomalies: [resurrection: k]
forbid: [late-read, stale-read, lost-write]
