about: A replica whose snapshot is cut short keeps its old data, and does not take the new ID.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x03old\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb 5000\r\n$1000\r\nREDIS0009\x00\x03new\x01v'}}
  - {at: b, info: master_sync_total_bytes, expect: 1000, within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, send: MGET old new, expect: [v, null]}
  - {at: b, info: master_replid, expect: {not: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb}}
