about: What depends on chance, time, floating point or waiting goes on the stream as its result.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SADD set one, expect: 1}
  - {at: a, send: RPUSH list one two, expect: 2}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SPOP set, expect: one}
  - {at: a, as: replica, hear: [SREM, set, one]}
  - {at: a, send: INCRBYFLOAT number 1.5, expect: 1.5}
  - {at: a, as: replica, hear: {any: [[SET, number, 1.5], [SET, number, 1.5, KEEPTTL]]}}
  - {at: a, send: HINCRBYFLOAT hash f 1.5, expect: 1.5}
  - {at: a, as: replica, hear: {contains: HSET}}
  - {at: a, send: XADD log * f v}
  - {at: a, as: replica, hear: [XADD, log, {not: {contains: "*"}}, f, v]}
  - {at: a, send: BLPOP list 0, expect: [list, one]}
  - {at: a, as: replica, hear: [LPOP, list]}
  - {at: a, send: BLMOVE list other LEFT RIGHT 0, expect: two}
  - {at: a, as: replica, hear: [LMOVE, list, other, LEFT, RIGHT]}
  - {at: a, send: 'EVAL "redis.call(''set'',''x'',1) redis.call(''set'',''y'',2)" 0'}
  - {at: a, as: replica, hear: [MULTI]}
  - {at: a, as: replica, hear: [SET, x, 1]}
  - {at: a, as: replica, hear: [SET, y, 2]}
  - {at: a, as: replica, hear: [EXEC]}
