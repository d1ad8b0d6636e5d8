about: A primary waits for a silent replica only for shutdown-timeout, and not at all if it is told NOW.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, shutdown-timeout: 1000, repl-timeout: 1000, save: ""}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k 1, expect: OK}
  - {at: a, send: SHUTDOWN NOW}
  - start: a
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k 2, expect: OK}
  - {at: a, send: CONFIG SET shutdown-on-sigterm "now save", expect: OK}
  - stop: a
  - start: a
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: INCR k, expect: 3}
  - {at: a, send: CONFIG SET shutdown-timeout 1 shutdown-on-sigterm nosave save "3600 100", expect: OK}
  - stop: a
  - {at: a, as: replica, hear: [INCR, k], skip: true}
  - start: a
  - {at: a, send: GET k, expect: 2}
