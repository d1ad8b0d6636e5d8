about: A replica that closes its link stops counting at once, though nothing was being sent to it.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-ping-replica-period: 1000, min-replicas-to-write: 1}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, as: replica, tell: REPLCONF ACK 0}
  - {at: a, info: min_slaves_good_slaves, expect: 1, within: 10s}
  - {hang_up: a, as: replica}
  - {at: a, info: connected_slaves, expect: 0, within: 3s}
  - {at: a, send: SET k v, expect: {error: NOREPLICAS}}
