about: A primary that waits for a replica to shut down holds writes, and SHUTDOWN ABORT brings it back.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, shutdown-timeout: 100}
steps:
  - {at: a, send: SHUTDOWN ABORT, expect: {error: ERR}}
  - {at: a, send: SHUTDOWN SAVE NOSAVE, expect: {error: ERR}}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k 1, expect: OK}
  - {at: a, as: replica, client: operator, tell: SHUTDOWN}
  - {at: a, as: replica, hear: [REPLCONF, GETACK, "*"], skip: true}
  - {at: a, client: writer, send: SET k 2, wait: false}
  - {at: a, send: GET k, expect: 1}
  - {at: a, send: SHUTDOWN ABORT, expect: OK}
  - {at: a, as: replica, client: operator, hear: {error: ERR}}
  - {at: a, client: writer, receive: OK}
