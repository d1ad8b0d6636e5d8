about: A replica is dropped after repl-timeout without an ACK, and not by the timeout for idle clients.
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-timeout: 4, repl-ping-replica-period: 1, timeout: 1}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, as: replica, hear: null, within: 3s}
  - {at: a, as: replica, tell: REPLCONF ACK 1}
  - {at: a, as: replica, hear: null, within: 3s}
  - {at: a, as: replica, hear: {error: CLOSED}, within: 5s}
