about: On a primary GET and SCAN reap the expired keys that they meet, while KEYS and MEMORY USAGE leave them.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET got v PX 100, expect: OK}
  - {at: a, send: SET scanned v PX 100, expect: OK}
  - {at: a, send: SET left v PX 100, expect: OK}
  - sleep: 200ms
  - {at: a, send: KEYS *, expect: []}
  - {at: a, send: MEMORY USAGE left, expect: {min: 1}}
  - {at: a, send: DBSIZE, expect: 3}
  - {at: a, send: GET got, expect: null}
  - {at: a, send: SCAN 0 MATCH scanned COUNT 100, expect: [0, []]}
  - {at: a, send: DBSIZE, expect: 1}
forbid: all
