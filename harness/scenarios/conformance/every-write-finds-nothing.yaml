about: To a write that depends on what a key holds, one that has expired but is still stored holds nothing.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - at: a
    send: [EVAL, "for i=1,20 do redis.call('set','s'..i,7,'px',50) end for i=1,5 do redis.call('rpush','l'..i,'v') redis.call('pexpire','l'..i,50) end", 0]
  - sleep: 100ms
  - {at: a, send: DBSIZE, expect: 25}
  - {at: a, send: SET s1 w XX, expect: null}
  - {at: a, send: SET s2 w NX GET, expect: null}
  - {at: a, send: SET s3 w KEEPTTL, expect: OK}
  - {at: a, send: TTL s3, expect: -1}
  - {at: a, send: MSETNX s4 w s5 w, expect: 1}
  - {at: a, send: INCR s6, expect: 1}
  - {at: a, send: APPEND s7 w, expect: 1}
  - {at: a, send: SETBIT s8 2 0, expect: 0}
  - {at: a, send: GETDEL s9, expect: null}
  - {at: a, send: GETEX s10 PERSIST, expect: null}
  - {at: a, send: PERSIST s11, expect: 0}
  - {at: a, send: EXPIRE s12 100, expect: 0}
  - {at: a, send: DEL s13, expect: 0}
  - {at: a, send: UNLINK s14, expect: 0}
  - {at: a, send: RENAME s15 new, expect: {error: ERR}}
  - {at: a, send: RENAMENX s3 s16, expect: 1}
  - {at: a, send: COPY s16 s17, expect: 1}
  - {at: a, send: MOVE s18 1, expect: 0}
  - {at: a, send: SADD s19 v, expect: 1}
  - {at: a, send: XADD s20 NOMKSTREAM * f v, expect: null}
  - {at: a, send: RPUSHX l1 w, expect: 0}
  - {at: a, send: LMOVE l2 new LEFT LEFT, expect: null}
  - {at: a, send: LREM l3 0 v, expect: 0}
  - {at: a, send: BLPOP l4 0.01, expect: null}
  - {at: a, send: SORT l5 ALPHA STORE new, expect: 0}
forbid: all
