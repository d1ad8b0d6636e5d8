about: A rewrite that fails says so, stops no write, and leaves an AOF that loads.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", save: ""}
steps:
  - {at: a, send: SET before v, expect: OK}
  - disk: {a: snapshots_fail}
  - {at: a, send: BGREWRITEAOF, may_fail: true}
  - {at: a, info: aof_last_bgrewrite_status, expect: err, within: 10s}
  - {at: a, send: SET after v, expect: OK}
  - {at: a, info: aof_last_write_status, expect: ok}
  - {at: a, list_files: '*temp*', expect: [], within: 10s}
  - disk: {a: ok}
  - stop: a
  - start: a
  - {at: a, send: MGET before after, expect: [v, v]}
forbid: all
