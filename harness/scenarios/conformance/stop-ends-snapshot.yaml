about: A stop during a save or a rewrite loses no later write, and leaves no unfinished file.
needs: redis-7
nodes:
  a: {}
config: {save: 3600 1, appendonly: "yes"}
steps:
  - disk: {a: slow}
  - {at: a, send: BGSAVE, expect: {contains: started}}
  - {at: a, send: SET session alice, expect: OK}
  - stop: a
  - {at: a, list_files: '*temp*', expect: []}
  - {at: a, read_files: dump.rdb, expect: {contains: alice}}
  - start: a
  - {at: a, send: BGREWRITEAOF, expect: {contains: started}}
  - {at: a, send: SET session bob, expect: OK}
  - stop: a
  - {at: a, list_files: '*temp*', expect: []}
  - start: a
  - {at: a, send: GET session, expect: bob}
forbid: all
