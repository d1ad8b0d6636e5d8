about: A primary that is shutting down still serves a replica that waits for its snapshot.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 2, shutdown-timeout: 100}
steps:
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, as: replica, tell: REPLCONF capa eof capa psync2}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, info: connected_slaves, expect: 1, within: 10s}
  - {at: a, send: SET later v, expect: OK}
  - {at: a, as: replica, client: operator, tell: SHUTDOWN}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: [SNAPSHOT, marker, {contains: alice}]}
  - {at: a, send: SHUTDOWN ABORT, expect: OK}
