about: volatile-ttl evicts the keys that would expire soonest, and the primary streams each eviction.
nodes:
  a: {}
  b: {replicaof: a}
config: {maxmemory-policy: volatile-ttl, maxmemory-samples: 20}
steps:
  - {at: a, send: SET precious v EX 86400, expect: OK}
  - fill: {at: a, keys: 10000, size: 1kb, prefix: "soon:", ttl: 1h, fixed: true}
  - sync: [b]
  - {at: a, send: CONFIG SET maxmemory 8mb, expect: OK}
  - {at: a, info: evicted_keys, expect: {min: 1000}, within: 10s}
  - {at: a, send: GET precious, expect: v}
  - {at: b, send: DBSIZE, expect: {max: 9000}, within: 10s}
  - {at: b, info: evicted_keys, expect: 0}
forbid: all
