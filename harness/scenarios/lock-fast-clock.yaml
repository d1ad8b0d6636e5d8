about: A replicated lock gets two holders when the promoted replica's clock runs ahead, though WAIT returned 1.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a, clock: +5s}
steps:
  - {at: a, send: SET lock alice NX PX 4000, expect: OK}
  - {at: a, send: WAIT 1 2000, expect: 1}
  - kill: a
  - promote: b
  - {at: b, send: SET lock bob NX PX 4000, expect: OK}
anomalies: [double-lock: lock]
forbid: [lost-write]
