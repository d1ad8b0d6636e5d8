about: On a replica, lapse-server's HRANDFIELD and RANDOMKEY choose only among what has not expired, and give as many as were asked for.
needs: lapse-server
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: [EVAL, "for i=1,600 do redis.call('hset',KEYS[1],i,1) end for i=1,300 do redis.call('hexpire',KEYS[1],30,'fields',1,i) end", 1, h]}
  - sync: [b]
  - clock: {b: +40s}
  - {at: b, send: [EVAL, "return #redis.call('hrandfield',KEYS[1],30)", 1, h], expect: 30}
  - {at: b, send: [EVAL, "for _,f in ipairs(redis.call('hrandfield',KEYS[1],-30)) do if f+0 <= 300 then return f end end", 1, h], expect: null}
  - {at: a, send: DEL h, expect: 1}
  - {at: a, send: HSETEX dead EX 30 FIELDS 1 f v, expect: 1}
  - sync: [b]
  - {at: b, send: RANDOMKEY, expect: null}
