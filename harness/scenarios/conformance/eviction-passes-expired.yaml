about: Eviction goes on past victims that have already expired, until there is room.
nodes:
  a: {}
config: {maxmemory-policy: volatile-ttl}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 100, size: 100000, ttl: 100ms, fixed: true}
  - sleep: 200ms
  - {at: a, send: CONFIG SET maxmemory 5mb, expect: OK}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: DBSIZE, expect: {max: 52}, within: 10s}
forbid: all
