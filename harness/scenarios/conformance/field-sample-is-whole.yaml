about: On a replica, lapse-server's HRANDFIELD gives as many fields as were asked for, though half have expired.
needs: lapse-server
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: [EVAL, "for i=1,600 do redis.call('hset',KEYS[1],i,1) end for i=1,300 do redis.call('hexpire',KEYS[1],30,'fields',1,i) end", 1, h]}
  - sync: [b]
  - clock: {b: +40s}
  - {at: b, send: [EVAL, "return #redis.call('hrandfield',KEYS[1],30)", 1, h], expect: 30}
