about: After a full sync, a replica remembers nothing of the command or transaction that its last link cut short.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: [SET before v, MULTI, SET lost 1, SET lost 2, {raw: '*5\r\n$4\r\nMSET\r\n$4\r\nlost\r\n$1\r\n3\r\n$4\r\nlo'}]}
  - {at: b, send: GET before, expect: v, within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: [MULTI, INCR k, EXEC, SET second v, {raw: '*5\r\n$4\r\nMSET\r\n$4\r\nlost\r\n$1\r\n3\r\n$4\r\nlo'}]}
  - {at: b, send: MGET k second lost, expect: [1, v, null], within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC cccccccccccccccccccccccccccccccccccccccc 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: SET third v}
  - {at: b, send: MGET third lost, expect: [v, null], within: 10s}
