about: lapse-server cuts a torn increment that only empty ones follow, and spares the files of a lost manifest.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, send: SET precious v, expect: OK}
  - stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    append: true
    contents: {raw: '*3\r\n$3\r\nSET'}
  - {at: a, write_file: appendonlydir/empty, contents: {raw: ''}}
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    append: true
    contents: {raw: 'file empty seq 2 type i\n'}
  - start: a
  - {at: a, send: GET precious, expect: v}
  - stop: a
  - {at: a, remove_files: '*/*.manifest'}
  - start: a
  - {at: a, read_files: appendonlydir/appendonly.aof.1.incr.aof, expect: {contains: precious}}
forbid: all
