about: Current Redis and Valkey write expired keys into an RDB, whatever older guides say.
needs: redis-7
nodes:
  a: {}
config: {snapshot-expired-keys: keep}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v PX 100, expect: OK}
  - sleep: 200ms
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_bgsave_in_progress, expect: 0, within: 10s}
  - kill: a
  - start: a
  - {at: a, info: rdb_last_load_keys_expired, expect: 1}
forbid: all
