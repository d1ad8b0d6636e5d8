about: While thousands of keys fall due in one database, lapse-server reaps those of the others too.
needs: lapse-server
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, hz: 500, expire-engine: sampling}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 30000, size: 1, ttl: 1s, fixed: true}
  - {at: a, send: SELECT 9, expect: OK}
  - {at: a, send: SET other v PX 1000, expect: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - sleep: 2s
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, as: replica, hear: [UNLINK, other], skip: true}
  - {at: a, as: replica, hear: {contains: UNLINK}}
