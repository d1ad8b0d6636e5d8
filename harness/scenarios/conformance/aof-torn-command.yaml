about: A torn command at the end of the AOF is cut off, so that later writes load too.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, send: SET whole v, expect: OK}
  - stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    append: true
    contents: {raw: '*3\r\n$3\r\nSET\r\n$4\r\ntorn\r\n$1\r\nv\r'}
  - start: a
  - {at: a, read_files: '*/*.incr.aof', expect: {not: {contains: torn}}}
  - {at: a, send: SET after v, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: MGET whole torn after, expect: [v, null, v]}
  - say: Now it is torn inside a value that holds a command.
    stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    append: true
    contents: {raw: '*3\r\n$3\r\nSET\r\n$4\r\ntorn\r\n$99\r\nlog\r\n*1\r\n$4\r\nPING\r\nmore'}
  - start: a
  - {at: a, send: MGET torn after, expect: [null, v]}
forbid: all
