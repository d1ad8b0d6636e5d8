about: A deadline that comes on the stream aborts a transaction that watches the key on the replica.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x01k\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, client: watcher, send: WATCH k, expect: OK}
  - {at: b, as: primary, tell: [PEXPIREAT k 4102444800000, SET marker v]}
  - {at: b, send: GET marker, expect: v, within: 10s}
  - {at: b, client: watcher, send: MULTI, expect: OK}
  - {at: b, client: watcher, send: EXEC, expect: null}
