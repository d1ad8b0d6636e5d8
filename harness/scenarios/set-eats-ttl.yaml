about: SET and GETSET remove a key's TTL, while KEEPTTL, RENAME and writes in place keep it.
nodes:
  a: {}
steps:
  - {at: a, send: SET k 1 EX 1000, expect: OK}
  - {at: a, send: INCR k, expect: 2}
  - {at: a, send: APPEND k 0, expect: 2}
  - {at: a, send: SET k 3 KEEPTTL, expect: OK}
  - {at: a, send: RENAME k moved, expect: OK}
  - {at: a, send: TTL moved, expect: {min: 900, max: 1000}}
  - {at: a, send: GETSET moved 4, expect: 3}
  - {at: a, send: TTL moved, expect: -1}
  - {at: a, send: EXPIRE moved 1000, expect: 1}
  - {at: a, send: SET moved 5, expect: OK}
  - {at: a, send: TTL moved, expect: -1}
forbid: all
