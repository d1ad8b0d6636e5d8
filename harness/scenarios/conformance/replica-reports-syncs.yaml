about: A replica with an AOF tells its primary how much of the stream is on its disk, and keeps that through a kill.
nodes:
  b: {}
config: {appendonly: "yes", appendfsync: always}
steps:
  - {at: b, send: WAITAOF 0 0 0}
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: '\x00\x06loaded\x01v'}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, hear: [REPLCONF, ACK, 1000, FACK, 1000], skip: true}
  - {at: b, as: primary, tell: SET k v}
  - {at: b, as: primary, hear: [REPLCONF, ACK, 1027, FACK, 1027], skip: true}
  - kill: b
  - start: b
  - {at: b, send: MGET loaded k, expect: [v, v]}
  - {at: b, as: primary, hear: [PSYNC, "?", -1], skip: true}
