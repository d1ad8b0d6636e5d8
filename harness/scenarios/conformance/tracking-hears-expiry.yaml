about: A client-side cache hears of a key's expiry and of a changed deadline, by prefix and on a replica too.
needs: client-tracking
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET user:1 v EX 1000, expect: OK}
  - sync: [b]
  - {at: a, client: all, send: HELLO 3}
  - {at: a, client: all, send: 'CLIENT TRACKING ON BCAST PREFIX user:', expect: OK}
  - {at: a, client: own, send: HELLO 3}
  - {at: a, client: own, send: CLIENT TRACKING ON NOLOOP, expect: OK}
  - {at: b, client: cache, send: HELLO 3}
  - {at: b, client: cache, send: CLIENT TRACKING ON, expect: OK}
  - {at: b, client: cache, send: GET user:1, expect: v}
  - {at: a, send: SET other v PX 10, expect: OK}
  - {at: a, send: PEXPIRE user:1 2000, expect: 1}
  - {at: a, client: own, send: TTL user:1}
  - {at: a, client: all, receive: [invalidate, ["user:1"]]}
  - {at: b, client: cache, receive: [invalidate, ["user:1"]]}
  - {at: b, client: cache, send: TTL user:1}
  - {at: a, client: all, receive: [invalidate, ["user:1"]]}
  - {at: a, client: own, receive: [invalidate, ["user:1"]]}
  - {at: b, client: cache, receive: [invalidate, ["user:1"]]}
  - {at: a, send: FLUSHALL, expect: OK}
  - {at: b, client: cache, receive: [invalidate, null]}
forbid: all
