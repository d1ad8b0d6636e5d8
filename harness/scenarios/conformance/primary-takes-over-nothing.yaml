about: A primary refuses PSYNC FAILOVER, and keeps its ID.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: a, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: a, info: master_link_status, expect: up, within: 10s}
  - promote: a
  - {at: a, as: replica, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1001 FAILOVER}
  - {at: a, as: replica, hear: {error: ERR}}
  - {at: a, info: master_replid2, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
