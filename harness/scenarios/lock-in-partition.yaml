about: A lock taken during a partition gets a second holder after a promotion, even with min-replicas-to-write 1.
nodes:
  a: {config: {min-replicas-to-write: 1}}
  b: {replicaof: a}
steps:
  - {at: a, send: SET warm-up v, expect: OK, within: 5s}
  - partition: [a, b]
  - {at: a, send: SET lock alice NX EX 30, expect: OK}
  - promote: b
  - {at: b, send: SET lock bob NX EX 30, expect: OK}
anomalies: [double-lock: lock, lost-write: lock]
forbid: [early-expiry]
