about: Every read command on a replica hides an expired key, whatever its type.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET string v EX 30, expect: OK}
  - {at: a, send: HSET hash f v, expect: 1}
  - {at: a, send: RPUSH list v, expect: 1}
  - {at: a, send: SADD set v, expect: 1}
  - {at: a, send: ZADD zset 1 v, expect: 1}
  - {at: a, send: "EVAL \"for _, k in ipairs(KEYS) do redis.call('expire', k, 30) end\" 4 hash list set zset"}
  - {at: a, send: SET lasting v, expect: OK}
  - sync: [b]
  - clock: {b: +40s}
  - {at: b, send: DBSIZE, expect: 6}
  - {at: b, send: MGET string, expect: [null]}
  - {at: b, send: STRLEN string, expect: 0}
  - {at: b, send: GETRANGE string 0 -1, expect: ""}
  - {at: b, send: EXISTS string hash list set zset, expect: 0}
  - {at: b, send: TYPE hash, expect: none}
  - {at: b, send: PTTL list, expect: -2}
  - {at: b, send: DUMP set, expect: null}
  - {at: b, send: HGETALL hash, expect: []}
  - {at: b, send: LRANGE list 0 -1, expect: []}
  - {at: b, send: SUNION set, expect: []}
  - {at: b, send: ZSCORE zset v, expect: null}
  - {at: b, send: KEYS *, expect: [lasting]}
  - {at: b, send: SCAN 0 COUNT 100, expect: [0, [lasting]]}
anomalies: [early-expiry: string]
forbid: [late-read, stale-read, lost-write]
