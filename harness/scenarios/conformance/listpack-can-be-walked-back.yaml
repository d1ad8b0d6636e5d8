about: In an RDB, each item of a stream ends with its size, which another server needs to read the stream backwards.
needs: redis-7
nodes:
  a: {}
config: {rdbcompression: "no"}
steps:
  - {at: a, send: 'EVAL "redis.call(''xadd'',KEYS[1],''1-1'',''f'',string.rep(''.'',197)..''end'')" 1 log'}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: dump.rdb, expect: {contains: {escaped: 'end\x01\xca'}}}
forbid: all
