about: volatile-lru evicts only keys that have a TTL, so once those are gone it refuses writes.
nodes:
  a: {}
config: {maxmemory-policy: volatile-lru}
steps:
  - fill: {at: a, keys: 5000, size: 1kb, prefix: "lasting:", fixed: true}
  - fill: {at: a, keys: 100, size: 1kb, prefix: "cached:", ttl: 1h, fixed: true}
  - {at: a, send: CONFIG SET maxmemory 4mb, expect: OK}
  - {at: a, send: SET k v, expect: {error: OOM}, within: 5s}
  - {at: a, info: evicted_keys, expect: 100, within: 10s}
  - {at: a, send: EXISTS lasting:0, expect: 1}
forbid: all
