about: A save that fails keeps the old file, leaves no other, and stops writes until a setting or a save lifts that.
needs: redis-7
nodes:
  a: {}
config: {save: 3600 100}
steps:
  - {at: a, send: SET k saved, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: SET k unsaved, expect: OK}
  - disk: {a: full}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_last_bgsave_status, expect: err, within: 10s}
  - {at: a, list_files: '*', expect: [dump.rdb], within: 10s}
  - {at: a, read_files: dump.rdb, expect: {not: {contains: unsaved}}}
  - {at: a, info: rdb_changes_since_last_save, expect: 1}
  - {at: a, send: SET k w, expect: {error: MISCONF}}
  - {at: a, send: GET k, expect: unsaved}
  - {at: a, send: CONFIG SET stop-writes-on-bgsave-error no, expect: OK}
  - {at: a, send: SET k w, expect: OK}
  - {at: a, send: CONFIG SET stop-writes-on-bgsave-error yes save "", expect: OK}
  - {at: a, send: SET k w, expect: OK}
  - {at: a, send: CONFIG SET save "3600 100", expect: OK}
  - {at: a, send: SHUTDOWN, expect: {error: ERR}}
  - disk: {a: ok}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, info: rdb_last_bgsave_status, expect: ok}
  - {at: a, send: SET k w, expect: OK}
forbid: all
