about: allkeys-lru evicts the keys that have been idle longest, whatever their TTLs.
nodes:
  a: {}
config: {maxmemory-policy: allkeys-lru, maxmemory-samples: 20}
steps:
  - fill: {at: a, keys: 200, size: 16000, prefix: "old:", ttl: 2h, fixed: true}
  - sleep: 3s
  - fill: {at: a, keys: 200, size: 16000, prefix: "new:", ttl: 1h, fixed: true}
  - {at: a, send: CONFIG SET maxmemory 5500kb, expect: OK}
  - {at: a, info: evicted_keys, expect: {min: 40}, within: 10s}
  - sleep: 1s
  - {at: a, send: 'EVAL "return #redis.call(''keys'',''new:*'')" 0', expect: {min: 190}}
  - {at: a, send: 'EVAL "return #redis.call(''keys'',''old:*'')" 0', expect: {min: 10}}
  - {at: a, info: expired_keys, expect: 0}
forbid: all
