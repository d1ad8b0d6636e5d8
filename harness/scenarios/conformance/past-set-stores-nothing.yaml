about: SET with a deadline in the past leaves no key behind, unless its condition fails.
needs: ifeq
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: SET k w IFEQ other PXAT 1, expect: null}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: SET k w GET PXAT 1, expect: v}
  - {at: a, send: SET free w PXAT 1, expect: OK}
  - {at: a, send: DBSIZE, expect: 0}
forbid: all
