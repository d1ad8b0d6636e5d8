about: A replica asks for the byte after its last whole command or transaction, and goes on in the same database.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  # The first two are 23 and 27 bytes.
  - {at: b, as: primary, tell: [SELECT 5, SET k 1, MULTI, INCR k, {raw: '*2\r\n$4\r\nIN'}]}
  - {at: b, info: slave_repl_offset, expect: 1050, within: 10s}
  - {hang_up: b, as: primary}
  - {at: b, as: primary, hear: [PSYNC, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, 1051], skip: true}
  - {at: b, send: SELECT 5, expect: OK}
  - {at: b, send: GET k, expect: 1}
  - {at: b, as: primary, tell: [{raw: '+CONTINUE\r\n'}, MULTI, INCR k, INCR k, EXEC]}
  - {at: b, send: GET k, expect: 3, within: 10s}
  - {at: b, info: master_replid, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  - {at: b, send: CLIENT KILL TYPE master, expect: 1}
  - {at: b, as: primary, hear: [PSYNC, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, 1122], skip: true}
  - {at: b, as: primary, tell: [{raw: '+CONTINUE bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\r\n'}, INCR k]}
  - {at: b, send: GET k, expect: 4, within: 10s}
  - {at: b, info: master_replid, expect: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb}
  - {at: b, info: master_replid2, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  - {at: b, info: second_repl_offset, expect: 1122}
