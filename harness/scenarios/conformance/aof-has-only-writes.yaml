about: The AOF gets deadlines and the deletion of expired keys, and no read, message or command that changed nothing.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", appendfsync: always, lazyfree-lazy-expire: "no"}
steps:
  - {at: a, send: GET unlogged, expect: null}
  - {at: a, send: DEL unlogged, expect: 0}
  - {at: a, send: EXPIRE unlogged 100, expect: 0}
  - {at: a, send: PUBLISH unlogged hello, expect: 0}
  - {at: a, send: SETEX k 100 v, expect: OK}
  - {at: a, send: PEXPIRE k 50, expect: 1}
  - {at: a, read_files: '*/*.incr.aof', expect: {contains: "DEL\r\n$1\r\nk\r\n"}, within: 10s}
  - {at: a, read_files: '*/*.incr.aof', expect: {contains: PXAT}}
  - {at: a, read_files: '*/*.incr.aof', expect: {contains: PEXPIREAT}}
  - {at: a, read_files: '*/*.incr.aof', expect: {not: {contains: unlogged}}}
forbid: all
