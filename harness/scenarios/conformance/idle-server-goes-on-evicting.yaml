about: After maxmemory is lowered, eviction goes on to the end though no client sends anything.
needs: redis-7
nodes:
  a: {}
config: {maxmemory-policy: allkeys-random}
sample_every: 1h
steps:
  - fill: {at: a, keys: 12000, size: 1, fixed: true}
  - {at: a, send: CONFIG SET maxmemory 1, expect: OK}
  - sleep: 2s
  - {at: a, send: DBSIZE, expect: 0}
forbid: all
