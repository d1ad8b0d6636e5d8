about: After RESET, WAIT still waits for the writes that came before it on that connection.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, requirepass: ""}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}, skip: true}
  - {at: a, as: replica, tell: REPLCONF ACK 1}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: RESET, expect: RESET}
  - {at: a, send: WAIT 1 200, expect: 0}
