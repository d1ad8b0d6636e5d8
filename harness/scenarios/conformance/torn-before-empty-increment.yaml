about: lapse-server cuts a torn tail from the file that has it, though a rewrite had just opened an empty one.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, send: SET whole v, expect: OK}
  - stop: a
  - {at: a, write_file: appendonlydir/appendonly.aof.1.incr.aof, append: true, contents: {raw: '*3\r\n$3\r\nSE'}}
  - {at: a, write_file: appendonlydir/appendonly.aof.2.incr.aof, contents: {raw: ''}}
  - at: a
    write_file: appendonlydir/appendonly.aof.manifest
    append: true
    contents: {raw: 'file appendonly.aof.2.incr.aof seq 2 type i\n'}
  - start: a
  - {at: a, send: SET after v, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: MGET whole after, expect: [v, v]}
forbid: all
