about: A rewrite with the AOF off leaves a base alone, which loads and grows once the AOF is on.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "no", save: ""}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, list_files: appendonlydir/*, expect: [{contains: base.rdb}, {contains: manifest}], within: 10s}
  - {at: a, send: SET later v, expect: OK}
  - {at: a, info: aof_enabled, expect: 0}
  - {at: a, send: CONFIG SET appendonly yes, expect: OK}
  - {at: a, read_files: '*/*.base.rdb', expect: {contains: later}, within: 10s}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: a, list_files: appendonlydir/*, expect: [{contains: 1.incr.aof}, {contains: 2.base.rdb}, {contains: manifest}], within: 10s}
forbid: all
