about: A replica applies the stream to expired keys as if they were alive, and keeps them until it is told.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x00\x06loaded\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, tell: [SET counter 1 PXAT 1, INCR counter, SET saved v, PEXPIREAT saved 1, SET marker 1]}
  - {at: b, send: GET marker, expect: 1, within: 10s}
  - {at: b, send: MGET loaded counter saved, expect: [null, null, null]}
  - sleep: 500ms
  - {at: b, info: db0, expect: {contains: 'keys=4,expires=3,'}}
  - {at: b, as: primary, tell: [PERSIST counter, PEXPIREAT saved 4102444800000, DEL loaded]}
  - {at: b, send: DBSIZE, expect: 3, within: 10s}
  - {at: b, send: MGET counter saved, expect: [2, v]}
  - {at: b, info: expired_keys, expect: 0}
