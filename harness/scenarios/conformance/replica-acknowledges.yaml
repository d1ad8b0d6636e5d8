about: A replica counts every byte of the stream, answers none of it, and acknowledges unasked and when asked.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, as: primary, hear: {contains: ACK}}
  # These are 23, 27, 14 and 30 bytes.
  - {at: b, as: primary, tell: [SELECT 0, SET k v, PING, PUBLISH c m]}
  - {at: b, info: slave_repl_offset, expect: 1095, within: 10s}
  - {at: b, as: primary, hear: {contains: ACK}}
  - {at: b, as: primary, hear: {contains: "1095"}, skip: true, within: 3s}
  - {at: b, as: primary, hear: {contains: "1095"}, skip: true, within: 3s}
  - {at: b, as: primary, tell: REPLCONF GETACK *}
  - {at: b, as: primary, hear: {contains: ACK}, within: 500ms}
  - {at: b, info: master_repl_offset, expect: 1132}
  - {at: b, send: ROLE, expect: [slave, 127.0.0.1, {min: 1}, connected, 1132]}
  - {at: b, send: CLIENT LIST TYPE master, expect: {contains: flags=M}}
  - {at: b, info: master_last_io_seconds_ago, expect: {min: 2, max: 5}, within: 5s}
