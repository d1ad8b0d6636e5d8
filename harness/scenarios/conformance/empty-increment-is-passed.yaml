about: An AOF loads past an empty increment, such as a rewrite leaves if it fails with no write before it.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, write_file: appendonlydir/appendonly.aof.2.incr.aof, contents: [SET k v]}
  - {at: a, write_file: appendonlydir/appendonly.aof.manifest, contents: {raw: 'file appendonly.aof.2.incr.aof seq 2 type i\n'}, append: true}
  - start: a
  - {at: a, send: GET k, expect: v}
