about: A flush during the rewrite that turns the AOF on does not leave the server without an AOF.
needs: redis-7
nodes:
  a: {}
config: {save: 3600 1, appendfsync: always}
steps:
  - {at: a, send: SET old v, expect: OK}
  - disk: {a: slow}
  - {at: a, send: CONFIG SET appendonly yes, expect: OK}
  - {at: a, send: FLUSHALL, expect: OK}
  - {at: a, send: SET session alice, expect: OK}
  - {at: a, list_files: appendonlydir/*.manifest, expect: [{contains: manifest}], within: 10s}
  - {at: a, read_files: appendonlydir/*, expect: {contains: alice}, within: 10s}
forbid: all
