about: A replica that waits for its snapshot is no good replica yet, and the wait does not count against repl-timeout.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 6, repl-timeout: 3, min-replicas-to-write: 1}
steps:
  - {at: a, as: replica, tell: REPLCONF capa eof}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, info: connected_slaves, expect: 1, within: 10s}
  - {at: a, send: SET k v, expect: {error: NOREPLICAS}}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, as: replica, hear: null, within: 1500ms}
  - {at: a, as: replica, tell: REPLCONF ACK 0}
  - {at: a, send: SET k v, expect: OK, within: 2s}
  - {at: a, as: replica, hear: [SET, k, v]}
