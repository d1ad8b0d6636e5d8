about: Every TTL goes on the stream as a deadline in milliseconds.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k v EX 100, expect: OK}
  - {at: a, as: replica, hear: [SET, k, v, PXAT, {min: 1e12}]}
  - {at: a, send: SET k v EXAT 4102444800, expect: OK}
  - {at: a, as: replica, hear: [SET, k, v, PXAT, 4102444800000]}
  - {at: a, send: SETEX k 100 v, expect: OK}
  - {at: a, as: replica, hear: [SET, k, v, PXAT, {min: 1e12}]}
  - {at: a, send: EXPIRE k 100, expect: 1}
  - {at: a, as: replica, hear: [PEXPIREAT, k, {min: 1e12}]}
  - {at: a, send: EXPIREAT k 4102444800, expect: 1}
  - {at: a, as: replica, hear: [PEXPIREAT, k, 4102444800000]}
  - {at: a, send: GETEX k PX 100000, expect: v}
  - {at: a, as: replica, hear: [PEXPIREAT, k, {min: 1e12}]}
  - {at: a, send: GETEX k PERSIST, expect: v}
  - {at: a, as: replica, hear: [PERSIST, k]}
  - {at: a, send: RESTORE other 100000 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b", expect: OK}
  - {at: a, as: replica, hear: {contains: ABSTTL}}
