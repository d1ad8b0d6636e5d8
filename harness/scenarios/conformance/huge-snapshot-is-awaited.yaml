about: A replica goes on waiting for a snapshot that is larger than any value, and than 32 bits can count.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 0\r\n$4294967305\r\nREDIS0009'}}
  - {at: b, info: master_sync_in_progress, expect: 1, within: 10s}
  - {at: b, as: primary, hear: null, within: 1s}
  - {at: b, info: master_sync_in_progress, expect: 1}
