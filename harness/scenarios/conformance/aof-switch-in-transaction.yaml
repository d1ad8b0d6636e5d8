about: The writes that follow a switch of the AOF, or a reload, within a transaction still reach replicas.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", save: "", repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: CONFIG SET appendonly no, expect: QUEUED}
  - {at: a, send: SET first v, expect: QUEUED}
  - {at: a, send: EXEC, expect: [OK, OK]}
  - {at: a, as: replica, hear: [SET, first, v], skip: true}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: DEBUG RELOAD, expect: QUEUED}
  - {at: a, send: SET second v, expect: QUEUED}
  - {at: a, send: EXEC, expect: [OK, OK]}
  - {at: a, as: replica, hear: [SET, second, v], skip: true}
