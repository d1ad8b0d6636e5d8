about: A client that caches a miss, because its own read found the key expired, hears when the key is written.
needs: client-tracking
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v PX 10, expect: OK}
  - sleep: 50ms
  - {at: a, client: cache, send: HELLO 3}
  - {at: a, client: cache, send: CLIENT TRACKING ON, expect: OK}
  - {at: a, client: cache, send: GET k, expect: null}
  - {at: a, client: cache, send: GET other, expect: null}
  - {at: a, send: MSET other w k w, expect: OK}
  - {at: a, client: cache, receive: [invalidate, [other]]}
  - {at: a, client: cache, receive: [invalidate, [k]]}
forbid: all
