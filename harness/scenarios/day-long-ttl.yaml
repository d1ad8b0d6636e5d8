about: A 24-hour TTL ends on time on all three nodes; with --sim that takes seconds.
needs: simulator
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: a}
config: {hz: 1}
sample_every: 10m
steps:
  - {at: a, send: SET session v EX 86400, expect: OK}
  - sleep: 86399s
  - {at: c, send: GET session, expect: v}
  - sleep: 2s
  - {at: c, send: GET session, expect: null}
  - {at: b, send: DBSIZE, expect: 0, within: 20s}
  - {at: c, send: DBSIZE, expect: 0, within: 1s}
forbid: all
