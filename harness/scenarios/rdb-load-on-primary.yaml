about: A primary drops the keys that expired while it was down as it loads its RDB, and counts them.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET brief v EX 30, expect: OK}
  - {at: a, send: SET lasting v, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - kill: a
  - clock: {a: +1m}
  - start: a
  - {at: a, info: rdb_last_load_keys_expired, expect: 1}
  - {at: a, send: DBSIZE, expect: 1}
forbid: all
