about: A promoted replica drops its own replicas, and lets them resume under the old ID up to the promotion.
needs: redis-7
nodes:
  b: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: SET k 1}
  - {at: b, info: master_repl_offset, expect: 1027, within: 10s}
  - {at: b, as: replica, client: old, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1028}
  - {at: b, as: replica, client: old, hear: CONTINUE}
  - promote: b
  - {at: b, as: replica, client: old, hear: {error: CLOSED}}
  - {at: b, info: master_replid, expect: {not: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {at: b, info: master_replid2, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  - {at: b, info: second_repl_offset, expect: 1028}
  - {at: b, send: SET k 2, expect: OK}
  - {at: b, as: replica, client: level, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1028}
  - {at: b, as: replica, client: level, hear: CONTINUE}
  - {at: b, as: replica, client: level, hear: [SET, k, 2]}
  - {at: b, as: replica, client: ahead, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1029}
  - {at: b, as: replica, client: ahead, hear: {contains: FULLRESYNC}}
  - {at: b, send: REPLICAOF NO ONE, expect: OK}
  - {at: b, info: master_replid2, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  - {at: b, as: replica, client: level, hear: null, within: 200ms}
