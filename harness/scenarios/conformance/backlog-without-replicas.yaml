about: A primary has no backlog before its first replica, and frees it repl-backlog-ttl after its last.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, repl-ping-replica-period: 1, repl-backlog-ttl: 3}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: repl_backlog_active, expect: 0}
  - {at: a, info: master_repl_offset, expect: 0}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, info: master_repl_offset, expect: {min: 56}, within: 10s}
  - {hang_up: a}
  - {at: a, info: connected_slaves, expect: 0, within: 10s}
  - sleep: 2s
  - {at: a, info: repl_backlog_active, expect: 1}
  - {at: a, info: repl_backlog_active, expect: 0, within: 10s}
  - {at: a, info: repl_backlog_histlen, expect: 0}
