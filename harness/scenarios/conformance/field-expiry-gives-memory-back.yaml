about: A hash counts no memory for fields that have expired or were deleted with a TTL, nor for a TTL that was cleared.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: HSET h lasting v, expect: 1}
  - at: a
    send: [EVAL, "for i=1,400 do redis.call('hset',KEYS[1],i,string.rep('v',20000)) redis.call('hpexpire',KEYS[1],500,'fields',1,i) end for i=1,200 do redis.call('hdel',KEYS[1],i) end", 1, h]
  - {at: a, send: HLEN h, expect: 1, within: 20s}
  - {at: a, send: MEMORY USAGE h SAMPLES 0, expect: {max: 100000}}
  - at: a
    send: [EVAL, "local k = string.rep('k',10000) for i=1,1000 do redis.call('hset',k,'f','v') redis.call('hpexpire',k,5000+i,'fields',1,'f') redis.call('hpersist',k,'fields',1,'f') end", 0]
  - {at: a, info: used_memory, expect: {max: 4000000}, within: 10s}
forbid: all
