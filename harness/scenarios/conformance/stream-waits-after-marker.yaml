about: After a snapshot's end marker the stream waits for the replica's first ACK, so that the marker can be found.
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: REPLCONF capa eof}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, as: replica, hear: null, within: 1s}
  - {at: a, as: replica, tell: REPLCONF ACK 0}
  - {at: a, as: replica, hear: [SET, k, v]}
