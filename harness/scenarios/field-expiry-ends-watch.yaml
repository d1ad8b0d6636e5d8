about: A watched hash whose last field expires is gone, so the transaction must not run, even if nothing has reaped it yet.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HPEXPIRE h 1000 FIELDS 1 f, expect: [1]}
  - {at: a, send: WATCH h, expect: OK}
  - sleep: 1.2s
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: HGET h f, expect: QUEUED}
  - {at: a, send: EXEC, expect: null}
