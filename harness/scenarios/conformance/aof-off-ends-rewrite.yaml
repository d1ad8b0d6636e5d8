about: Turning the AOF off syncs it, and ends a rewrite that is under way without leaving its file.
needs: redis-7
nodes:
  a: {}
config: {save: "", appendonly: "yes", appendfsync: "no"}
steps:
  - {at: a, send: SET session alice, expect: OK}
  - disk: {a: slow}
  - {at: a, send: BGREWRITEAOF, expect: {contains: started}}
  - {at: a, send: SET session bob, expect: OK}
  - {at: a, send: CONFIG SET appendonly no, expect: OK}
  - {at: a, info: aof_rewrite_in_progress, expect: 0}
  - {at: a, list_files: '*temp*', expect: [], within: 10s}
  - power_loss: a
  - start: a
  - {at: a, send: GET session, expect: bob}
forbid: all
