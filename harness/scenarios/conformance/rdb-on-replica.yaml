about: A replica writes expired keys into its RDB and loads them back, since only its primary may delete them.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v EX 30, expect: OK}
  - sync: [b]
  - clock: {b: +40s}
  - {at: b, send: SAVE, expect: OK}
  - kill: b
  - start: b
  - {at: b, info: rdb_last_load_keys_expired, expect: 0}
  - {at: b, send: DBSIZE, expect: 1}
  - {at: b, send: GET k, expect: null}
  - sync: [b]
  - {at: a, info: sync_partial_ok, expect: 1}
anomalies: [early-expiry: k]
forbid: [lost-write, divergence, replica-expiry]
