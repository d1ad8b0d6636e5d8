about: A burst that fills the socket goes on as fast as the replica reads, though the primary is idle by then.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - fill: {at: a, keys: 60, size: 100000, prefix: "k:", fixed: true}
  - {at: a, send: SET last v, expect: OK}
  - {at: a, as: replica, hear: [SET, last, v], skip: true, within: 5s}
