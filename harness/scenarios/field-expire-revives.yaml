about: HEXPIRE on a field that has expired but is not yet reaped must answer -2, and not bring it back.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h f 1 g 2, expect: 2}
  - {at: a, send: HPEXPIRE h 100 FIELDS 1 f, expect: [1]}
  - sleep: 200ms
  - {at: a, send: HEXPIRE h 100 FIELDS 1 f, expect: [-2]}
  - {at: a, send: HGET h f, expect: null}
forbid: all
