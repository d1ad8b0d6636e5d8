about: A replica whose primary sends an error in place of a snapshot keeps its data, and tries again.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x01k\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n-ERR the fork failed\r\n'}}
  - {at: b, as: primary, hear: {error: CLOSED}, skip: true}
  - {at: b, send: GET k, expect: v}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n'}, {rdb: ''}]}
  - {at: b, send: DBSIZE, expect: 0, within: 10s}
