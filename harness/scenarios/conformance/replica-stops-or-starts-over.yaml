about: A command that fails on a replica forces a full sync, and one that lapse-server lacks stops the replica.
needs: lapse-server
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x01k\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: INCR k}
  - {at: b, as: primary, hear: [PSYNC, "?", -1], skip: true}
  - {at: b, info: unexpected_error_replies, expect: 1}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC cccccccccccccccccccccccccccccccccccccccc 0\r\n'}, {rdb: '\x00\x01k\x01v'}, MULTI, INCR k, EXEC]}
  - {at: b, as: primary, hear: [PSYNC, "?", -1], skip: true}
  - {at: b, send: GET k, expect: v}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n'}, {rdb: '\x00\x01k\x01v'}, PFADD visitors ann]}
  - {at: b, as: primary, hear: {error: CLOSED}, skip: true}
  - {at: b, as: primary, hear: null, within: 3s}
  - {at: b, info: master_link_stop_reason, expect: {contains: PFADD}}
  - {at: b, send: GET k, expect: v}
