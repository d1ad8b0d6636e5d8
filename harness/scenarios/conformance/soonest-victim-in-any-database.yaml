about: volatile-ttl evicts in the order of deadlines, whichever database each key is in.
needs: redis-7
nodes:
  a: {}
config: {maxmemory-policy: volatile-ttl, repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET second v EX 2000, expect: OK}
  - {at: a, send: SELECT 1, expect: OK}
  - {at: a, send: SET first v EX 1000, expect: OK}
  - {at: a, send: SELECT 2, expect: OK}
  - {at: a, send: SET third v EX 3000, expect: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: CONFIG SET maxmemory 1, expect: OK}
  - {at: a, as: replica, hear: {contains: first}}
  - {at: a, as: replica, hear: {contains: second}}
  - {at: a, as: replica, hear: {contains: third}}
