about: A changed deadline aborts a transaction that watches the key, and a command that changes nothing does not.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, client: watcher, send: WATCH k, expect: OK}
  - {at: a, send: PERSIST k, expect: 0}
  - {at: a, send: EXPIRE k 100 XX, expect: 0}
  - {at: a, send: GETEX k PERSIST, expect: v}
  - {at: a, send: SET k w NX, expect: null}
  - {at: a, client: watcher, send: MULTI, expect: OK}
  - {at: a, client: watcher, send: EXEC, expect: []}
  - {at: a, client: watcher, send: WATCH k, expect: OK}
  - {at: a, send: GETEX k EX 100, expect: v}
  - {at: a, client: watcher, send: MULTI, expect: OK}
  - {at: a, client: watcher, send: EXEC, expect: null}
  - {at: a, client: watcher, send: WATCH k, expect: OK}
  - {at: a, send: PERSIST k, expect: 1}
  - {at: a, client: watcher, send: MULTI, expect: OK}
  - {at: a, client: watcher, send: EXEC, expect: null}
forbid: all
