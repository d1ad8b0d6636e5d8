about: A server does not start on an AOF that is damaged before its end, or whose manifest makes no sense.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, write_file: appendonlydir/first, contents: [SET k v, {raw: '*3\r\n$3\r\nSET'}]}
  - {at: a, write_file: appendonlydir/second, contents: SET k w}
  - {at: a, write_file: appendonlydir/third, contents: SET k x}
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    contents: {raw: 'file first seq 1 type i\nfile second seq 2 type i\n'}
  - refused_start: a
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    contents: {raw: 'file third seq 2 type i\nfile second seq 1 type i\n'}
  - refused_start: a
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    contents: {raw: 'file second seq 1 type b\nfile third seq 2 type b\n'}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file second seq 1 type x\n'}}
  - refused_start: a
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    contents: {raw: 'file ../appendonlydir/second seq 1 type i\n'}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: ''}}
  - refused_start: a
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file second seq 1 type i\n'}}
  - {at: a, write_file: appendonlydir/second, contents: [SET k v, {raw: 'SET inline v\r\n'}, SET k w]}
  - refused_start: a
  - {at: a, write_file: appendonlydir/second, contents: [SET k v, UNHEARD-OF k, SET k w]}
  - refused_start: a
  - {at: a, read_files: appendonlydir/second, expect: {contains: UNHEARD-OF}}
forbid: all
