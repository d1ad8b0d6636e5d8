about: allkeys-lfu evicts the keys that are used least often, though they were used last.
nodes:
  a: {}
config: {maxmemory-policy: allkeys-lfu, maxmemory-samples: 20, lfu-log-factor: 0}
steps:
  - fill: {at: a, keys: 200, size: 16000, prefix: "hot:", fixed: true}
  - {at: a, send: 'EVAL "for _,k in ipairs(redis.call(''keys'',''*'')) do for i=1,9 do redis.call(''strlen'',k) end end" 0'}
  - sleep: 2s
  - fill: {at: a, keys: 200, size: 16000, prefix: "cold:", fixed: true}
  - {at: a, send: CONFIG SET maxmemory 5500kb, expect: OK}
  - {at: a, info: evicted_keys, expect: {min: 40}, within: 10s}
  - sleep: 1s
  - {at: a, send: 'EVAL "return #redis.call(''keys'',''hot:*'')" 0', expect: {min: 190}}
forbid: all
