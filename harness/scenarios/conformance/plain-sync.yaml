about: A replica that sends SYNC gets a snapshot with its length and then the stream, and need never acknowledge.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-timeout: 2, repl-ping-replica-period: 1}
steps:
  - {at: a, send: SET early v, expect: OK}
  - {at: a, as: replica, tell: SYNC}
  - {at: a, as: replica, hear: [SNAPSHOT, length, {contains: early}]}
  - sleep: 5s
  - {at: a, send: SET late v, expect: OK}
  - {at: a, as: replica, hear: [SET, late, v]}
