about: A base of commands that does not fit on the disk fails the rewrite, and never replaces a whole one.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "no", aof-use-rdb-preamble: "no", save: ""}
steps:
  - {at: a, send: SET first v, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, read_files: '*/*.base.aof', expect: {contains: first}, within: 10s}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - fill: {at: a, keys: 4, size: 10000, prefix: "k:", fixed: true}
  - disk: {a: full}
  - {at: a, send: BGREWRITEAOF, may_fail: true}
  - {at: a, info: aof_last_bgrewrite_status, expect: err, within: 10s}
  - {at: a, list_files: '*/*.base.aof', expect: [appendonlydir/appendonly.aof.1.base.aof]}
  - {at: a, read_files: '*/*.base.aof', expect: {contains: first}}
forbid: all
