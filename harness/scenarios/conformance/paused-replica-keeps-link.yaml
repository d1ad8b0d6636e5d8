about: A replica that is paused for longer than repl-timeout keeps its link, and then applies what had come.
needs: redis-7
nodes:
  b: {}
config: {repl-timeout: 2}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: b, as: primary, tell: INCR k}
  - sleep: 1500ms
  - {at: b, as: primary, tell: INCR k}
  - sleep: 1500ms
  - {at: b, as: primary, tell: INCR k}
  - sleep: 1500ms
  - {at: b, send: CLIENT UNPAUSE, expect: OK}
  - {at: b, send: GET k, expect: 3, within: 1s}
