about: An eviction reaches subscribers and client-side caches, and aborts a transaction that watches the key.
needs: client-tracking
nodes:
  a: {}
config: {notify-keyspace-events: Ee, maxmemory-policy: volatile-ttl}
steps:
  - {at: a, send: SET k v EX 1000, expect: OK}
  - {at: a, client: listener, send: 'SUBSCRIBE __keyevent@0__:evicted'}
  - {at: a, client: cache, send: HELLO 3}
  - {at: a, client: cache, send: CLIENT TRACKING ON, expect: OK}
  - {at: a, client: cache, send: GET k, expect: v}
  - {at: a, client: watcher, send: WATCH k, expect: OK}
  - {at: a, send: CONFIG SET maxmemory 1, expect: OK}
  - {at: a, client: listener, receive: [message, "__keyevent@0__:evicted", k]}
  - {at: a, client: cache, receive: [invalidate, [k]]}
  - {at: a, send: CONFIG SET maxmemory 0, expect: OK}
  - {at: a, client: watcher, send: MULTI, expect: OK}
  - {at: a, client: watcher, send: EXEC, expect: null}
forbid: all
