about: INFO expiry counts the expired keys of every database without reaping them, and each deletion by its cause.
needs: lapse-server
nodes:
  a: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: RPUSH grown x, expect: 1}
  - {at: a, send: PEXPIRE grown 1000, expect: 1}
  - {at: a, send: SET appended x PX 1000, expect: OK}
  - {at: a, send: SETRANGE appended 20000 x, expect: 20001}
  - {at: a, send: 'EVAL "redis.call(''rpush'',KEYS[1],string.rep(''x'',50000))" 1 grown'}
  - {at: a, send: SET live v EX 100, expect: OK}
  - {at: a, send: SELECT 1, expect: OK}
  - {at: a, send: SET small v PX 2000, expect: OK}
  - sleep: 3s
  - {at: a, info: expired_held_keys, expect: 3}
  - {at: a, info: expired_held_bytes, expect: {min: 70000, max: 120000}}
  - {at: a, info: expired_held_oldest_ms, expect: {min: 2000, max: 2900}}
  - {at: a, send: GET small, expect: null}
  - {at: a, info: reap_lag_last_ms, expect: {min: 1000, max: 1900}}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, info: expired_held_bytes, expect: 0, within: 5s}
  - {at: a, info: deleted_expired_by_engine, expect: 2}
  - {at: a, info: deleted_expired_on_access, expect: 1}
  - {at: a, info: reap_lag_max_ms, expect: {min: 2000, max: 3900}}
  - {at: a, info: reap_lag_avg_ms, expect: {min: 1500, max: 2900}}
  - {at: a, info: deleted_by_command, expect: 0}
  - {at: a, send: HSET hash f 1 g 2 h 3, expect: 3}
  - {at: a, send: HPEXPIRE hash 100 FIELDS 2 f g, expect: [1, 1]}
  - {at: a, info: db1, expect: {contains: subexpiry=1}}
  - {at: a, info: expired_subkeys, expect: 2, within: 5s}
  - {at: a, info: db1, expect: {contains: subexpiry=0}}
  - {at: a, info: expired_keys, expect: 3}
  - {at: a, info: expired_keys_active, expect: 2}
  - {at: a, send: DEL hash, expect: 1}
  - {at: a, send: FLUSHALL, expect: OK}
  - {at: a, info: deleted_by_command, expect: 1}
  - {at: a, info: deleted_by_flush, expect: 1}
forbid: all
