about: A replica whose lag in whole seconds equals min-replicas-max-lag still counts.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, min-replicas-to-write: 1, min-replicas-max-lag: 1}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}, skip: true}
  - {at: a, as: replica, tell: REPLCONF ACK 1}
  - {at: a, info: slave0, expect: {contains: lag=1}, within: 5s}
  - {at: a, send: CONFIG SET min-replicas-max-lag 1, expect: OK}
  - {at: a, send: SET k v, expect: OK}
