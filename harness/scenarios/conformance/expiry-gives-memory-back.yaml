about: The memory of keys that have expired is counted as free again, so that it causes no eviction.
nodes:
  a: {}
steps:
  - fill: {at: a, keys: 100, size: 100000, ttl: 1s, fixed: true}
  - {at: a, send: DBSIZE, expect: 0, within: 20s}
  - {at: a, info: used_memory, expect: {max: 5000000}, within: 10s}
  - {at: a, send: CONFIG SET maxmemory 8mb, expect: OK}
  - {at: a, send: SET k v, expect: OK}
forbid: all
