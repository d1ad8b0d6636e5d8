about: A write that comes up a replica's link is not applied, and PSYNC is refused inside a transaction or script.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: 'PSYNC ? -1', expect: {error: ERR}}
  - {at: a, send: DISCARD, expect: OK}
  - {at: a, send: EVAL "return redis.call('sync')" 0, expect: {error: ERR}}
  - {at: a, send: 'EVAL "return redis.call(''replicaof'',''no'',''one'')" 0', expect: {error: ERR}}
  - {at: a, send: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa soon, expect: {error: ERR}}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, as: replica, tell: SET k v}
  - sleep: 200ms
  - {at: a, send: GET k, expect: null}
