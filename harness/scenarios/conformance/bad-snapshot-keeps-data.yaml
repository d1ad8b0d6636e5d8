about: A replica keeps its old data if a snapshot is damaged, or does not end where its primary said.
needs: lapse-server
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x01k\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n$18\r\nREDIS0009\xffchecksum'}}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n$20\r\nREDIS0009\xff\x00\x00\x00\x00\x00\x00\x00\x00\r\n'}}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n$EOF:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\r\nREDIS0009\xff\x00\x00\x00\x00\x00\x00\x00\x00bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb'}}
  - {at: b, as: primary, hear: [PSYNC, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, 1001], skip: true}
  - {at: b, send: GET k, expect: v}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 0\r\n'}, {rdb: '\xf5\x07library'}]}
  - {at: b, info: master_link_stop_reason, expect: {contains: function}, within: 10s}
  - {at: b, send: GET k, expect: v}
