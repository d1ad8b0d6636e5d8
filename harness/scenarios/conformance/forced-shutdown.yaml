about: SHUTDOWN FORCE exits though its save fails, and the old file stays.
needs: redis-7
nodes:
  a: {}
config: {save: 3600 100}
steps:
  - {at: a, send: SET k saved, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - disk: {a: full}
  - {at: a, send: SHUTDOWN FORCE}
  - {at: a, read_files: dump.rdb, expect: {contains: saved}}
forbid: all
