about: A replica keeps its backlog past repl-backlog-ttl, and for that long after a promotion, when it pings nobody.
needs: redis-7
nodes:
  b: {}
config: {repl-backlog-ttl: 2, repl-ping-replica-period: 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - sleep: 4s
  - promote: b
  - sleep: 1200ms
  - {at: b, info: master_repl_offset, expect: 1000}
  - {at: b, as: replica, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1001}
  - {at: b, as: replica, hear: CONTINUE}
