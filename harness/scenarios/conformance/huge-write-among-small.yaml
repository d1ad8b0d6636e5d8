about: Writes of megabytes keep their place among small ones, in the AOF and in a backlog that has begun to wrap.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {appendonly: "yes", repl-backlog-size: 1000001}
steps:
  - fill: {at: a, keys: 30, size: 50001, fixed: true}
  - {at: a, send: SELECT 1, expect: OK}
  - {at: a, send: 'EVAL "redis.call(''set'',KEYS[1],string.rep(''1234567'',300000))" 1 k'}
  - {at: a, client: other, send: SET k late, expect: OK}
  - {at: a, send: 'EVAL "redis.call(''append'',KEYS[1],string.rep(''1234567'',300000))" 1 k'}
  - sync: b
  - {at: b, send: SELECT 1, expect: OK}
  - {at: b, send: 'EVAL "return redis.call(''get'',KEYS[1]) == string.rep(''1234567'',600000)" 1 k', expect: 1}
  - {at: a, info: sync_full, expect: 1}
  - stop: a
  - start: a
  - {at: a, client: after, send: GET k, expect: late}
  - {at: a, client: after, send: SELECT 1, expect: OK}
  - {at: a, client: after, send: 'EVAL "return redis.call(''get'',KEYS[1]) == string.rep(''1234567'',600000)" 1 k', expect: 1}
forbid: all
