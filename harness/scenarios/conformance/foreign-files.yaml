about: With no AOF yet lapse-server loads the RDB, even a Cluster's, but not one with functions, nor an AOF that lies.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, remove_files: appendonlydir/*}
  - {at: a, write_file: dump.rdb, contents: {rdb: '\xf5\x07library\x00\x01k\x01v'}}
  - refused_start: a
  - at: a
    write_file: dump.rdb
    contents: {raw: 'REDIS0012\xf4\x40\x80\x01\x00\x00\x01k\x01v\xff\x00\x00\x00\x00\x00\x00\x00\x00'}
  - start: a
  - {at: a, send: GET k, expect: v}
  - kill: a
  - {at: a, remove_files: dump.rdb}
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    contents: [MULTI, SET k w, MULTI, SET k x, EXEC]
  - refused_start: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    contents: [{raw: '*2\r\n$3\r\nDEL\r\n$9000\r\nk\r\n'}, SET k w]
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.1.incr.aof, contents: [REPLICAOF 127.0.0.1 1]}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.1.incr.aof, contents: {raw: ''}}
  - start: a
  - {at: a, send: GET k, expect: v}
forbid: all
