about: A lock that has expired but is still stored can be neither extended with IFEQ nor released with DELEX.
needs: ifeq
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET first token PX 50, expect: OK}
  - {at: a, send: SET second token PX 50, expect: OK}
  - sleep: 100ms
  - {at: a, send: SET first token IFEQ token PX 60000, expect: null}
  - {at: a, send: DELEX second IFEQ token, expect: 0}
forbid: all
