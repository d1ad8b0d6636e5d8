about: A field that has expired, but is not yet reaped, has no deadline for KEEPTTL to keep.
needs: hsetex
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h live 1 dead 2, expect: 2}
  - {at: a, send: HPEXPIRE h 100 FIELDS 1 dead, expect: [1]}
  - sleep: 200ms
  - {at: a, send: HSETEX h KEEPTTL FIELDS 1 dead 3, expect: 1}
  - {at: a, send: HGET h dead, expect: 3}
forbid: all
