about: HGETDEL takes the last live field of a hash, beside one that has expired. The hash must then be gone.
needs: hsetex
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0}
  - {at: a, send: HSET h dead 1 live 2, expect: 2}
  - {at: a, send: HPEXPIRE h 100 FIELDS 1 dead, expect: [1]}
  - sleep: 200ms
  - {at: a, send: HGETDEL h FIELDS 2 dead live, expect: [null, 2]}
  - {at: a, send: RENAME h other, expect: {error: ERR}}
forbid: all
