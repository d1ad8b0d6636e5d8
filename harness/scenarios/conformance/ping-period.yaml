about: An idle primary pings its replicas once in each repl-ping-replica-period, and no more often.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-ping-replica-period: 3}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - sleep: 7s
  # A PING is 14 bytes.
  - {at: a, info: master_repl_offset, expect: {min: 28, max: 56}}
