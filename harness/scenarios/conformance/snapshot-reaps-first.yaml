about: With snapshot-expired-keys skip, every due key is reaped before a snapshot, and with keep none is.
needs: lapse-server
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 500, size: 1, prefix: "dead:", ttl: 100ms, fixed: true}
  - sleep: 1s
  - {at: a, send: CONFIG SET snapshot-expired-keys keep, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_bgsave_in_progress, expect: 0, within: 10s}
  - {at: a, send: DBSIZE, expect: 500}
  - {at: a, read_files: dump.rdb, expect: {contains: 'dead:'}}
  - {at: a, send: CONFIG SET snapshot-expired-keys skip, expect: OK}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_bgsave_in_progress, expect: 0, within: 10s}
  - {at: a, send: DBSIZE, expect: 0}
  - {at: a, read_files: dump.rdb, expect: {not: {contains: "dead:"}}}
  - fill: {at: a, keys: 5, size: 1, prefix: "dead:", ttl: 100ms, fixed: true}
  - sleep: 1s
  - stop: a
  - {at: a, read_files: dump.rdb, expect: {not: {contains: "dead:"}}}
  - start: a
  - {at: a, send: CONFIG SET expire-engine sampling, expect: OK}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 20000, size: 1, prefix: "dead:", ttl: 100ms, fixed: true}
  - sleep: 1s
  - {at: a, send: SAVE, expect: OK}
  - {at: a, read_files: dump.rdb, expect: {not: {contains: "dead:"}}}
forbid: all
