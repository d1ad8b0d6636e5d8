about: A replica that restarts from its RDB resumes where it was, also past 4 GiB of stream and in another database.
needs: redis-7
nodes:
  b: {}
config: {save: 3600 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 5000000000\r\n'}, {rdb: ''}, SELECT 5, SET k 1]}
  - {at: b, info: slave_repl_offset, expect: 5000000050, within: 10s}
  - stop: b
  - start: b
  - {at: b, as: primary, hear: [PSYNC, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, 5000000051], skip: true}
  - {at: b, as: primary, tell: [{raw: '+CONTINUE\r\n'}, INCR k]}
  - {at: b, send: SELECT 5, expect: OK}
  - {at: b, send: GET k, expect: 2, within: 10s}
