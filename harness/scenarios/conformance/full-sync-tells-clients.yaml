about: A full sync empties client-side caches, as any key may have changed.
needs: client-tracking
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x06cached\x03old'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, client: cache, send: HELLO 3}
  - {at: b, client: cache, send: CLIENT TRACKING ON, expect: OK}
  - {at: b, client: cache, send: GET cached, expect: old}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 1000\r\n'}, {rdb: '\x00\x06absent\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: GET absent, expect: v, within: 10s}
  - {at: b, client: cache, receive: [invalidate, null]}
