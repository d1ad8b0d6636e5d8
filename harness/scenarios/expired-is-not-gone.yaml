about: Reads miss an expired key at once, but DBSIZE and memory fall only when it is reaped.
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v PX 100, expect: OK}
  - sleep: 200ms
  - {at: a, send: KEYS *, expect: []}
  - {at: a, send: DBSIZE, expect: 1}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
forbid: all
