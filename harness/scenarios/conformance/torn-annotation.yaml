about: An AOF that ends in the middle of a timestamp annotation loads, as one with a torn command does.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, send: SET k v, expect: OK}
  - stop: a
  - {at: a, write_file: appendonlydir/appendonly.aof.1.incr.aof, contents: {raw: '#TS:17000'}, append: true}
  - start: a
  - {at: a, send: GET k, expect: v}
forbid: all
