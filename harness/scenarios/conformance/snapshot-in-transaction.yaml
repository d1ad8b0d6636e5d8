about: A rewrite or a save that is asked for inside a transaction neither repeats its writes nor splits them.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", appendfsync: always}
steps:
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: APPEND k 1, expect: QUEUED}
  - {at: a, send: BGREWRITEAOF, expect: QUEUED}
  - {at: a, send: APPEND k 2, expect: QUEUED}
  - {at: a, send: EXEC, expect: [1, {contains: rewriting}, 2]}
  - {at: a, list_files: appendonlydir/*.base.*, expect: [{contains: .2.base}], within: 10s}
  - kill: a
  - start: a
  - {at: a, send: GET k, expect: 12}
  - {at: a, send: CONFIG SET appendonly no, expect: OK}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: APPEND k 3, expect: QUEUED}
  - {at: a, send: CONFIG SET appendonly yes, expect: QUEUED}
  - {at: a, send: APPEND k 4, expect: QUEUED}
  - {at: a, send: EXEC, expect: [3, OK, 4]}
  - {at: a, list_files: appendonlydir/*.base.*, expect: [{contains: .3.base}], within: 10s}
  - kill: a
  - start: a
  - {at: a, send: GET k, expect: 1234}
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: SET first early, expect: QUEUED}
  - {at: a, send: BGSAVE, expect: QUEUED}
  - {at: a, send: SET second late, expect: QUEUED}
  - {at: a, send: EXEC, expect: [OK, {contains: saving}, OK]}
  - {at: a, read_files: dump.rdb, expect: {contains: late}, within: 10s}
forbid: all
