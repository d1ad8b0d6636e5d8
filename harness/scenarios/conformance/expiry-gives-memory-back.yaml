about: The memory of keys that have expired is counted as free again, so that it causes no eviction.
nodes:
  a: {}
steps:
  - fill: {at: a, keys: 100, size: 100000, ttl: 1s, fixed: true}
  - {at: a, send: DBSIZE, expect: 0, within: 20s}
  - at: a
    send: [EVAL, "local k = string.rep('k',10000) for i=1,1000 do redis.call('set',k,i,'ex',100) redis.call('persist',k) redis.call('expire',k,200) redis.call('rename',k,k..2) redis.call('move',k..2,1) redis.call('select',1) redis.call('expire',k..2,0) redis.call('select',0) end", 0]
  - {at: a, info: used_memory, expect: {max: 5000000}, within: 10s}
  - {at: a, send: CONFIG SET maxmemory 8mb, expect: OK}
  - {at: a, send: SET k v, expect: OK}
forbid: all
