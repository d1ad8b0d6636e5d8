about: A lower repl-timeout applies to the link that a replica already has.
needs: redis-7
nodes:
  b: {}
config: {repl-timeout: 1000}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: CONFIG SET repl-timeout 1, expect: OK}
  - {at: b, info: master_link_status, expect: down, within: 10s}
