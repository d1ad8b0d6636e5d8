about: A flush or a swap aborts a transaction whose watched key it removes or brings, and no other.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, client: gone, send: WATCH k, expect: OK}
  - {at: a, client: spared, send: WATCH absent, expect: OK}
  - {at: a, send: SWAPDB 0 1, expect: OK}
  - {at: a, client: gone, send: MULTI, expect: OK}
  - {at: a, client: gone, send: EXEC, expect: null}
  - {at: a, client: brought, send: WATCH k, expect: OK}
  - {at: a, send: SWAPDB 0 1, expect: OK}
  - {at: a, client: brought, send: MULTI, expect: OK}
  - {at: a, client: brought, send: EXEC, expect: null}
  - {at: a, client: gone, send: WATCH k, expect: OK}
  - {at: a, client: left, send: WATCH k, expect: OK}
  - {at: a, client: left, send: MULTI, expect: OK}
  - {at: a, client: left, send: DISCARD, expect: OK}
  - {at: a, send: FLUSHDB, expect: OK}
  - {at: a, client: gone, send: MULTI, expect: OK}
  - {at: a, client: gone, send: EXEC, expect: null}
  - {at: a, client: spared, send: MULTI, expect: OK}
  - {at: a, client: spared, send: EXEC, expect: []}
  - {at: a, client: left, send: MULTI, expect: OK}
  - {at: a, client: left, send: EXEC, expect: []}
forbid: all
