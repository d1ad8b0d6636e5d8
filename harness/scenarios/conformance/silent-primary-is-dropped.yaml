about: A replica gives up on a primary that is silent for repl-timeout, in any phase, and tries again.
needs: redis-7
nodes:
  b: {}
config: {repl-timeout: 3, repl-ping-replica-period: 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n$1000\r\nREDIS'}}
  - {at: b, as: primary, hear: null, within: 2s}
  - {at: b, as: primary, hear: {error: CLOSED}}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - sleep: 2s
  - {at: b, as: primary, tell: PING}
  - sleep: 2s
  - {at: b, info: master_link_status, expect: up}
  - {at: b, as: primary, hear: {error: CLOSED}, skip: true}
  - {at: b, as: primary, hear: [PSYNC, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, 1015], skip: true}
  - {at: b, info: master_link_down_since_seconds, expect: {min: 1, max: 8}, within: 5s}
