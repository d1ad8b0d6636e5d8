about: No key expires in the middle of a transaction, however long that takes.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: SET k v PX 10, expect: QUEUED}
  - {at: a, send: DEBUG SLEEP 0.03, expect: QUEUED}
  - {at: a, send: GET k, expect: QUEUED}
  - {at: a, send: EXEC, expect: [OK, OK, v]}
  - {at: a, send: GET k, expect: null, within: 1s}
forbid: all
