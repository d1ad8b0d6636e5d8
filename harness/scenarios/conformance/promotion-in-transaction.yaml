about: A write that follows REPLICAOF NO ONE within a transaction, as Sentinel sends one, is kept as a primary's.
needs: redis-7
nodes:
  b: {}
config: {replica-read-only: "no", appendonly: "yes"}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: b, send: MULTI, expect: OK}
  - {at: b, send: REPLICAOF NO ONE, expect: QUEUED}
  - {at: b, send: SET k v, expect: QUEUED}
  - {at: b, send: EXEC, expect: [OK, OK]}
  - {at: b, info: master_repl_offset, expect: {min: 1027}}
  - {at: b, info: slave_expires_tracked_keys, expect: 0}
