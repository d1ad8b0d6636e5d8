about: A replica that stops reading its snapshot is dropped after repl-timeout.
needs: simulator
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 0, repl-timeout: 2, rdbcompression: "no"}
steps:
  - fill: {at: a, keys: 30, size: 100000, fixed: true}
  - {at: a, as: replica, tell: REPLCONF capa eof}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, info: connected_slaves, expect: 1, within: 10s}
  - {at: a, info: connected_slaves, expect: 0, within: 10s}
