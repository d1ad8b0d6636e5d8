about: An AOF loads in its manifest's order, each file starting in database 0, and without its history or the RDB.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, remove_files: appendonlydir/*}
  - {at: a, write_file: dump.rdb, contents: {rdb: '\x00\x08from-rdb\x01v'}}
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    contents:
      - {raw: '# A comment\n'}
      - {raw: 'file \"the base\" seq 7 type b\n'}
      - {raw: 'file old seq 6 type h\n'}
      - {raw: 'file ninth seq 9 type i\n'}
      - {raw: 'type i seq 10 file appendonly.aof.10.incr.aof\n'}
  - {at: a, write_file: appendonlydir/the base, contents: [SET k 1, SELECT 1, SET other v]}
  - {at: a, write_file: appendonlydir/old, contents: SET from-history v}
  - at: a
    write_file: appendonlydir/ninth
    contents: [APPEND k 2, {raw: '#TS:1700000000\r\n'}, multi, {raw: '#TS:1700000001\r\n'}, append k 3, exec]
  - at: a
    write_file: appendonlydir/appendonly.aof.10.incr.aof
    contents: [APPEND k 4, SELECT 2, SET other v]
  - start: a
  - {at: a, send: MGET k from-rdb from-history, expect: [1234, null, null]}
  - {at: a, send: APPEND k 5, expect: 5}
  - stop: a
  - start: a
  - {at: a, send: GET k, expect: 12345}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, list_files: appendonlydir/*, expect: [{contains: .11.incr}, {contains: .8.base}, {contains: manifest}], within: 10s}
forbid: all
