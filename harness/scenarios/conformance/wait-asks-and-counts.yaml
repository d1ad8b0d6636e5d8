about: WAIT asks replicas for their offsets, and counts those that have acknowledged the client's last write.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, as: replica, tell: REPLCONF ACK 1}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: WAIT 0 0, expect: 0}
  - {at: a, send: WAIT 1 -1, expect: {error: ERR}}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: WAIT 1 0, expect: QUEUED}
  - {at: a, send: EXEC, expect: [0]}
  - {at: a, send: WAIT 1 0, wait: false}
  - {at: a, as: replica, hear: [REPLCONF, GETACK, "*"], skip: true}
  - {at: a, as: replica, tell: REPLCONF ACK 2}
  - {at: a, info: blocked_clients, expect: 1}
  - {at: a, client: other, send: SET later v, expect: OK}
  - {at: a, as: replica, tell: REPLCONF ACK 1000000}
  - {at: a, receive: 1}
  - {at: a, send: WAIT 2 100, expect: 1}
  - {at: a, as: replica, client: slow, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: slow, hear: {contains: SNAPSHOT}, skip: true}
  - {at: a, send: SET k w, expect: OK}
  - {at: a, send: WAIT 3 1000, wait: false}
  - {at: a, as: replica, client: slow, hear: [REPLCONF, GETACK, "*"], skip: true}
  - {at: a, as: replica, client: slow, tell: REPLCONF ACK 1000000}
  - {at: a, receive: 2}
  - {at: a, send: WAIT 1 0, expect: 2}
