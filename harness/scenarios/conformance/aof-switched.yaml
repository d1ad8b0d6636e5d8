about: Turning the AOF on writes what the server already holds, and turning it off ends the writing.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "no", rdbcompression: "no"}
steps:
  - {at: a, send: SET before v, expect: OK}
  - {at: a, list_files: appendonly*, expect: []}
  - {at: a, send: CONFIG SET appendonly yes, expect: OK}
  - {at: a, info: aof_enabled, expect: 1}
  - {at: a, read_files: '*/*.base.rdb', expect: {contains: before}, within: 10s}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: a, send: CONFIG SET appendonly yes, expect: OK}
  - {at: a, send: SET during v, expect: OK}
  - {at: a, send: CONFIG SET appendonly no, expect: OK}
  - {at: a, send: SET afterwards v, expect: OK}
  - sleep: 1500ms
  - {at: a, read_files: '*/*.incr.aof', expect: {contains: during}}
  - {at: a, read_files: appendonlydir/*, expect: {not: {contains: afterwards}}}
  - {at: a, info: aof_enabled, expect: 0}
  - {at: a, info: aof_rewrites, expect: 1}
forbid: all
