about: On a primary, any read of one key reaps it if it has expired.
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: 'EVAL "for i=1,12 do redis.call(''set'',''k''..i,1,''px'',100) end" 0'}
  - sleep: 300ms
  - {at: a, send: EXISTS k1, expect: 0}
  - {at: a, send: TYPE k2, expect: none}
  - {at: a, send: TTL k3, expect: -2}
  - {at: a, send: TOUCH k4, expect: 0}
  - {at: a, send: STRLEN k5, expect: 0}
  - {at: a, send: MGET k6, expect: [null]}
  - {at: a, send: DUMP k7, expect: null}
  - {at: a, send: LLEN k8, expect: 0}
  - {at: a, send: HGET k9 f, expect: null}
  - {at: a, send: SISMEMBER k10 m, expect: 0}
  - {at: a, send: ZCARD k11, expect: 0}
  - {at: a, send: XLEN k12, expect: 0}
  - {at: a, info: expired_keys, expect: 12}
  - {at: a, send: DBSIZE, expect: 0}
forbid: all
