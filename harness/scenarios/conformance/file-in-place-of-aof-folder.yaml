about: A server that cannot make the AOF's folder refuses to turn the AOF on, and a rewrite says that it failed.
needs: redis-7
nodes:
  a: {}
config: {save: ""}
steps:
  - stop: a
  - {at: a, write_file: appendonlydir, contents: {raw: x}}
  - start: a
  - {at: a, send: CONFIG SET appendonly yes, expect: {error: ERR}}
  - {at: a, send: CONFIG GET appendonly, expect: [appendonly, "no"]}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: BGREWRITEAOF, may_fail: true}
  - {at: a, info: aof_last_bgrewrite_status, expect: err, within: 10s}
forbid: all
