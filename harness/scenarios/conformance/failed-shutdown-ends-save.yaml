about: A shutdown that fails during a background save leaves no unfinished file, and the next save works.
needs: redis-7
nodes:
  a: {}
config: {save: 3600 1}
steps:
  - {at: a, send: SET session alice, expect: OK}
  - disk: {a: slow}
  - {at: a, send: BGSAVE, expect: {contains: started}}
  - disk: {a: full}
  - {at: a, send: SHUTDOWN, expect: {error: ERR}}
  - disk: {a: ok}
  - sleep: 1s
  - {at: a, info: rdb_bgsave_in_progress, expect: 0}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: dump.rdb, expect: {contains: alice}}
  - {at: a, list_files: '*temp*', expect: []}
forbid: all
