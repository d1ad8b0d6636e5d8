about: With nothing to evict, only commands that can grow the data are refused, and keys without a TTL stay.
needs: redis-7
nodes:
  a: {}
config: {maxmemory-policy: volatile-lru}
steps:
  - {at: a, send: MSET one v two v three v, expect: OK}
  - {at: a, send: CONFIG SET maxmemory 1, expect: OK}
  - {at: a, send: SET four v, expect: {error: OOM}}
  - {at: a, send: APPEND one v, expect: {error: OOM}}
  - {at: a, send: 'EVAL "return redis.call(''set'',KEYS[1],''v'')" 1 four', expect: {error: ""}}
  - {at: a, send: PERSIST one, expect: 0}
  - {at: a, send: GETEX one PERSIST, expect: v}
  - {at: a, send: GETDEL one, expect: v}
  - {at: a, send: DBSIZE, expect: 2}
  - {at: a, send: CONFIG SET maxmemory-policy noeviction, expect: OK}
  - {at: a, send: PEXPIRE two 50, expect: 1}
  - {at: a, send: DBSIZE, expect: 1, within: 10s}
  - {at: a, info: evicted_keys, expect: 0}
  - {at: a, send: CONFIG SET maxmemory 0, expect: OK}
  - {at: a, send: SET four v, expect: OK}
forbid: all
