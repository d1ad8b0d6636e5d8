about: A TTL that takes a second to reach a replica ends at the same moment there, because deadlines travel as absolute times.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - link: {from: a, to: b, delay: 1s}
  - {at: a, send: SET k v PX 60000, expect: OK}
  - {at: b, send: EXISTS k, expect: 1, within: 10s}
  - {at: b, send: PTTL k, expect: {max: 59100}}
  - heal: all
anomalies: [stale-read: k]
forbid: [late-read, early-expiry, divergence]
