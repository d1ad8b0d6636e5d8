about: volatile-ttl evicts the keys that expire soonest, in any database, though they were used last.
nodes:
  a: {}
config: {maxmemory-policy: volatile-ttl, maxmemory-samples: 20}
steps:
  - fill: {at: a, keys: 200, size: 16000, prefix: "late:", ttl: 2h, fixed: true}
  - {at: a, send: SWAPDB 0 1, expect: OK}
  - sleep: 3s
  - fill: {at: a, keys: 200, size: 16000, prefix: "soon:", ttl: 1h, fixed: true}
  - {at: a, send: SWAPDB 0 1, expect: OK}
  - {at: a, send: CONFIG SET maxmemory 5500kb, expect: OK}
  - {at: a, info: evicted_keys, expect: {min: 40}, within: 10s}
  - sleep: 1s
  - {at: a, send: DBSIZE, expect: {min: 190}}
forbid: all
