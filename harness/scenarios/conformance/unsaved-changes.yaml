about: rdb_changes_since_last_save counts writes and no command that changes nothing, and only a save resets it.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: EXPIRE k 100, expect: 1}
  - {at: a, send: PERSIST k, expect: 1}
  - {at: a, info: rdb_changes_since_last_save, expect: 3}
  - {at: a, send: PERSIST k, expect: 0}
  - {at: a, send: SET k w NX, expect: null}
  - {at: a, send: DEL missing, expect: 0}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: PUBLISH news hello, expect: 0}
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: a, info: rdb_changes_since_last_save, expect: 3}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_bgsave_in_progress, expect: 0, within: 10s}
  - {at: a, info: rdb_changes_since_last_save, expect: 0}
  - {at: a, info: rdb_saves, expect: 1}
  - {at: a, info: rdb_last_bgsave_status, expect: ok}
  - {at: a, info: rdb_last_bgsave_time_sec, expect: {min: 0, max: 10}}
  - {at: a, info: rdb_current_bgsave_time_sec, expect: -1}
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - {at: a, info: rdb_saves, expect: 0}
  - stop: a
  - start: a
  - {at: a, info: rdb_changes_since_last_save, expect: 0}
forbid: all
