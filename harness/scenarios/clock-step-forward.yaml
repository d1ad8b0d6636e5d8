about: A primary's clock that steps forward and then back empties the cache for good, on every node.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-timeout: 100000}
steps:
  - {at: a, send: SET session v EX 3600, expect: OK}
  - sync: [b]
  - clock: {a: +2h}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - clock: {a: +0s}
  - sync: [b]
  - {at: a, send: GET session, expect: null}
  - {at: b, send: GET session, expect: null}
anomalies: [early-expiry: session]
forbid: [resurrection, stale-read, divergence]
