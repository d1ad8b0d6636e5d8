about: A replica under CLIENT PAUSE WRITE applies nothing until the pause ends.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: b, as: primary, tell: SET k v}
  - sleep: 1500ms
  - {at: b, send: GET k, expect: null}
  - {at: b, info: slave_repl_offset, expect: 1000}
  - {at: b, send: CLIENT UNPAUSE, expect: OK}
  - {at: b, send: GET k, expect: v, within: 10s}
