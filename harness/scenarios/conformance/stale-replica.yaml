about: With its link down, a replica that serves no stale data refuses reads in every form, but not its operator.
needs: redis-7
nodes:
  b: {}
config: {replica-serve-stale-data: "no"}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x01k\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, client: queuer, send: MULTI, expect: OK}
  - {at: b, client: queuer, send: GET k, expect: QUEUED}
  - {hang_up: b, as: primary}
  - {at: b, info: master_link_status, expect: down, within: 10s}
  - {at: b, send: GET k, expect: {error: MASTERDOWN}}
  - {at: b, send: TTL k, expect: {error: MASTERDOWN}}
  - {at: b, send: SCAN 0, expect: {error: MASTERDOWN}}
  - {at: b, send: DBSIZE, expect: {error: MASTERDOWN}}
  - {at: b, send: 'EVAL "return redis.call(''get'',KEYS[1])" 1 k', expect: {error: ""}}
  - {at: b, client: queuer, send: EXEC, expect: {error: ""}}
  - {at: b, send: ROLE, expect: {contains: slave}}
  - {at: b, send: PUBLISH news hello, expect: 0}
  - {at: b, client: ear, send: SUBSCRIBE news}
  - {at: b, send: CONFIG SET replica-serve-stale-data yes, expect: OK}
  - {at: b, send: GET k, expect: v}
  - {at: b, as: replica, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1001}
  - {at: b, as: replica, hear: {error: NOMASTERLINK}}
