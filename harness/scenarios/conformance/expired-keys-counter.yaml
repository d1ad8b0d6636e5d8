about: expired_keys counts each key that expires once, whoever finds it, and no key that is deleted or replaced.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET deleted v EX 100, expect: OK}
  - {at: a, send: DEL deleted, expect: 1}
  - {at: a, send: SET replaced v EX 100, expect: OK}
  - {at: a, send: SET replaced w, expect: OK}
  - {at: a, send: SET read v PX 50, expect: OK}
  - {at: a, send: SET written v PX 50, expect: OK}
  - {at: a, send: SET left v PX 50, expect: OK}
  - sleep: 100ms
  - {at: a, info: expired_keys, expect: 0}
  - {at: a, send: GET read, expect: null}
  - {at: a, send: GET read, expect: null}
  - {at: a, send: SET written w, expect: OK}
  - {at: a, info: expired_keys, expect: 2}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, info: expired_keys, expect: 3, within: 10s}
  - {at: a, info: evicted_keys, expect: 0}
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - {at: a, info: expired_keys, expect: 0}
forbid: all
