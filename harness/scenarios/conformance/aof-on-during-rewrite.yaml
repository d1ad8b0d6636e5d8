about: An AOF that is switched on while a rewrite runs still gets every later write.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "no", save: ""}
steps:
  - {at: a, send: SET before v, expect: OK}
  - disk: {a: slow}
  - fill: {at: a, keys: 20, size: 100000, fixed: true}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, info: aof_rewrite_in_progress, expect: 1}
  - {at: a, send: CONFIG SET appendonly yes, expect: OK}
  - disk: {a: ok}
  - sleep: 3s
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: a, send: SET after v, expect: OK}
  - sleep: 2s
  - kill: a
  - {at: a, read_files: '*/*.incr.aof', expect: {contains: after}}
forbid: all
