about: A key in a database with a number of three or four digits is replicated, reaped and reloaded there.
nodes:
  a: {}
  b: {replicaof: a}
config: {databases: 1024, appendonly: "yes"}
steps:
  - {at: a, send: SELECT 100, expect: OK}
  - {at: a, send: SET kept v, expect: OK}
  - {at: a, send: SELECT 1023, expect: OK}
  - {at: a, send: SET kept w, expect: OK}
  - {at: a, send: SET brief v PX 200, expect: OK}
  - {at: a, info: expired_keys, expect: 1, within: 10s}
  - sync: b
  - {at: b, info: db100, expect: {contains: 'keys=1,'}}
  - {at: b, info: db1023, expect: {contains: 'keys=1,'}}
  - {at: a, info: sync_full, expect: 1}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - stop: a
  - start: a
  - {at: a, info: db100, expect: {contains: 'keys=1,'}}
  - {at: a, info: db1023, expect: {contains: 'keys=1,'}}
forbid: all
