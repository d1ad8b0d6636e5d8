about: In an RDB, each item of a stream ends with its size, which another server needs to read the stream backwards.
needs: redis-7
nodes:
  a: {}
config: {rdbcompression: "no"}
steps:
  - {at: a, send: 'EVAL "redis.call(''xadd'',KEYS[1],''1-1'',''f'',string.rep(''.'',197)..''end'')" 1 log'}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: dump.rdb, expect: {contains: {escaped: 'end\x01\xca'}}}
  # So does each entry, with its count of items, which is higher if it has field names of its own.
  - {at: a, send: XADD log 2-1 f shared, expect: 2-1}
  - {at: a, send: XADD log 3-1 g 1 h own, expect: 3-1}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: dump.rdb, expect: {contains: {escaped: 'shared\x07\x04\x01'}}}
  - {at: a, read_files: dump.rdb, expect: {contains: {escaped: 'own\x04\x08\x01'}}}
forbid: all
