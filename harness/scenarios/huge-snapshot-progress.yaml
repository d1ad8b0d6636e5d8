about: A replica reports the true size of a snapshot of 3 GB that it is receiving.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: {raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 0\r\n$3000000000\r\nREDIS0009'}}
  - {at: b, info: master_sync_total_bytes, expect: 3000000000, within: 5s}
