about: A command that reads, fails or changes nothing puts nothing on the stream, but a message and a flush do.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k w NX, expect: null}
  - {at: a, send: SETNX k w, expect: 0}
  - {at: a, send: EXPIRE k 100 XX, expect: 0}
  - {at: a, send: EXPIRE missing 100, expect: 0}
  - {at: a, send: PERSIST k, expect: 0}
  - {at: a, send: GETEX k, expect: v}
  - {at: a, send: DEL missing, expect: 0}
  - {at: a, send: INCR k, expect: {error: ERR}}
  - {at: a, send: LPOP missing, expect: null}
  - {at: a, send: 'EVAL "return redis.call(''get'',KEYS[1])" 1 k', expect: v}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: GET k, expect: QUEUED}
  - {at: a, send: EXEC, expect: [v]}
  - {at: a, send: PUBLISH news hello, expect: 0}
  - {at: a, as: replica, hear: [PUBLISH, news, hello]}
  - {at: a, send: SPUBLISH news hello, expect: 0}
  - {at: a, as: replica, hear: [SPUBLISH, news, hello]}
  - {at: a, send: SELECT 1, expect: OK}
  - {at: a, send: FLUSHDB, expect: OK}
  - {at: a, as: replica, hear: [FLUSHDB]}
