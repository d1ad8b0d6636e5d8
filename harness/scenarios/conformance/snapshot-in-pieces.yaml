about: A replica bears line feeds before a snapshot and a marker that comes in two parts, and says that it is syncing.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '\n\n+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n\n\n'}}
  - {at: b, info: master_sync_in_progress, expect: 1, within: 10s}
  - {at: b, send: ROLE, expect: [slave, 127.0.0.1, {min: 1}, sync, -1]}
  - {at: b, as: primary, tell: {raw: '$EOF:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\r\nREDIS0009\xfa\x0erepl-stream-db\x012\x00\x01k\x01v\xff\x9d0\x19Z\xa9\x5e\x17\x9abbbbbbbbbb'}}
  - sleep: 200ms
  - {at: b, info: master_link_status, expect: down}
  - {at: b, as: primary, tell: {raw: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbb}}
  - {at: b, as: primary, hear: {contains: "1000"}, skip: true}
  - {at: b, info: master_sync_in_progress, expect: 0}
  - {at: b, as: primary, tell: SET streamed v}
  - {at: b, send: GET k, expect: v}
  - {at: b, send: SELECT 2, expect: OK}
  - {at: b, send: GET streamed, expect: v, within: 10s}
