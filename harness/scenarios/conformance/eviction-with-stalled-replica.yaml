about: The bytes that wait for a stalled replica do not count against maxmemory, or each eviction's DEL would cause the next.
nodes:
  a: {}
  b: {replicaof: a}
config: {maxmemory: 8mb, maxmemory-policy: allkeys-random, repl-backlog-size: 1mb}
steps:
  - link: {from: a, to: b, stall: true}
  - fill: {at: a, keys: 40000, size: 1kb, fixed: true}
  - {at: a, info: evicted_keys, expect: {min: 1}}
  - {at: a, send: DBSIZE, expect: {min: 2000}}
  - heal: all
  - sync: [b]
forbid: all
