about: WAITAOF counts a replica only once it reports the write as synced, and refuses what can never be met.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: WAITAOF 1 0 0, expect: {error: ERR}}
  - {at: a, as: replica, tell: REPLCONF ACK 1000000}
  - {at: a, send: WAIT 1 0, expect: 1}
  - {at: a, send: WAITAOF 0 1 100, expect: [0, 0]}
  - {at: a, as: replica, tell: REPLCONF ACK 1000000 FACK 1}
  - {at: a, send: WAITAOF 0 1 100, expect: [0, 0]}
  - {at: a, send: WAITAOF 0 1 0, wait: false}
  - {at: a, as: replica, tell: REPLCONF ACK 1000000 FACK 1000000}
  - {at: a, receive: [0, 1]}
