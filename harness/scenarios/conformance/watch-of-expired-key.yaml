about: A key that had expired before WATCH is missing, so its later removal does not abort the transaction.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET read v PX 50, expect: OK}
  - {at: a, send: SET deleted v PX 50, expect: OK}
  - {at: a, send: SET flushed v PX 50, expect: OK}
  - sleep: 100ms
  - {at: a, client: watcher, send: WATCH read deleted flushed, expect: OK}
  - {at: a, send: GET read, expect: null}
  - {at: a, send: DEL deleted, expect: 0}
  - {at: a, send: FLUSHDB, expect: OK}
  - {at: a, client: watcher, send: MULTI, expect: OK}
  - {at: a, client: watcher, send: PING, expect: QUEUED}
  - {at: a, client: watcher, send: EXEC, expect: [PONG]}
forbid: all
