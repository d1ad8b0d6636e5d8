about: A server whose AOF has a part that cannot be read does not start without it.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, send: SET k v, expect: OK}
  - stop: a
  - {at: a, remove_files: appendonlydir/*.incr.aof}
  - {at: a, write_file: appendonlydir/appendonly.aof.1.incr.aof/inside, contents: {raw: x}}
  - refused_start: a
forbid: all
