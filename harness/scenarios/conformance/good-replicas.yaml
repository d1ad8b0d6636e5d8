about: Writes need enough replicas that have acknowledged lately, while reads, messages and expiry do not.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, min-replicas-to-write: 1, min-replicas-max-lag: 2}
steps:
  - {at: a, send: SET k v, expect: {error: NOREPLICAS}}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, as: replica, tell: REPLCONF ACK 1}
  - {at: a, info: min_slaves_good_slaves, expect: 1, within: 2s}
  - {at: a, send: SET k v PX 6000, expect: OK}
  - {at: a, info: min_slaves_good_slaves, expect: 0, within: 5s}
  - {at: a, send: DEL k, expect: {error: NOREPLICAS}}
  - {at: a, send: 'EVAL "return redis.call(''get'',KEYS[1])" 1 k', expect: v}
  - {at: a, send: PUBLISH news hello, expect: 0}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - {at: a, send: CONFIG SET min-replicas-max-lag 0, expect: OK}
  - {at: a, send: SET k v, expect: OK}
