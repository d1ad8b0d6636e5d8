about: A stream that is restored has its counters on a replica too.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XADD log 2-1 f v, expect: 2-1}
  - {at: a, send: XADD log 3-1 f v, expect: 3-1}
  - {at: a, send: XDEL log 2-1, expect: 1}
  - {at: a, send: [EVAL, "redis.call('restore',KEYS[2],0,redis.call('dump',KEYS[1]))", 2, log, copy]}
  - {at: a, send: XADD short MAXLEN 0 1-1 f v, expect: 1-1}
  - {at: a, send: XADD short MAXLEN 0 1-2 f v, expect: 1-2}
  - {at: a, send: [EVAL, "redis.call('restore',KEYS[1],0,redis.call('dump',KEYS[1]),'replace')", 1, short]}
  - sync: [b]
  - at: b
    send: [EVAL, "local r = redis.call('xinfo','stream',KEYS[1]) for i=1,#r do if r[i] == 'entries-added' then return r[i+1] end end", 1, short]
    expect: 2
  - {at: b, send: DBSIZE, expect: 3}
  - {at: b, send: XINFO STREAM copy, expect: {contains: 2-1}}
forbid: all
