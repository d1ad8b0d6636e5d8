about: Lock, session and cache clients run through a slow link, a partition and a failover, and every surprise has a named cause.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: a, clock: +300ms}
needs: redis-7
steps:
  - workload: {kind: lock, for: 6s}
  - workload: {kind: session, for: 6s}
  - workload: {kind: cache, for: 6s}
  - sleep: 1s
  - link: {from: a, to: c, delay: 100ms}
  - sleep: 1s
  - partition: [a, b]
  - sleep: 1s
  - kill: a
  - promote: b
  - follow: {c: b}
  - heal: all
  - sleep: 1s
anomalies: [stale-read, lost-write]
forbid: [divergence, stuck]
