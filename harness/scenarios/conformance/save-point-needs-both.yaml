about: A save point needs both its seconds and its changes, and counts both from the last save.
needs: redis-7
nodes:
  a: {}
config: {save: 3 3}
steps:
  - {at: a, send: MSET one 1 two 1 three 1, expect: OK}
  - {at: a, info: rdb_saves, expect: 1, within: 10s}
  - {at: a, info: rdb_changes_since_last_save, expect: 0, within: 10s}
  - {at: a, send: MSET one 2 two 2 three 2, expect: OK}
  - sleep: 1s
  - {at: a, info: rdb_saves, expect: 1}
  - {at: a, info: rdb_saves, expect: 2, within: 10s}
  - {at: a, info: rdb_changes_since_last_save, expect: 0, within: 10s}
  - {at: a, send: SET one 3, expect: OK}
  - sleep: 5s
  - {at: a, info: rdb_saves, expect: 2}
  - {at: a, send: CONFIG SET save "", expect: OK}
  - {at: a, send: MSET one 4 two 4 three 4, expect: OK}
  - sleep: 1s
  - {at: a, info: rdb_saves, expect: 2}
forbid: all
