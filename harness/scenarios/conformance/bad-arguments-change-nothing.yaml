about: A command with a bad argument is refused, and neither changes a key nor reaches a replica.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v EX 1000, expect: OK}
  - {at: a, send: MSET k 1 other, expect: {error: ERR}}
  - {at: a, send: MSETNX other 1 third, expect: {error: ERR}}
  - {at: a, send: COPY k other DB, expect: {error: ERR}}
  - {at: a, send: COPY k other DB 99, expect: {error: ERR}}
  - {at: a, send: COPY k other SOON, expect: {error: ERR}}
  - {at: a, send: SWAPDB 0 first, expect: {error: ERR}}
  - {at: a, send: SWAPDB first 0, expect: {error: ERR}}
  - {at: a, send: SWAPDB 0 99, expect: {error: ERR}}
  - {at: a, send: MOVE k 99, expect: {error: ERR}}
  - {at: a, send: SCAN first, expect: {error: ERR}}
  - {at: a, send: SCAN 0 COUNT 0, expect: {error: ERR}}
  - {at: a, send: SET k w EX, expect: {error: ERR}}
  - {at: a, send: SET k w EX 1 KEEPTTL, expect: {error: ERR}}
  - {at: a, send: GETEX k EX, expect: {error: ERR}}
  - {at: a, send: GETEX k PERSIST EX 1, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 1 SOON, expect: {error: ERR}}
  - {at: a, send: CLIENT KILL TYPE cousin, expect: {error: ERR}}
  - {at: a, send: REPLCONF listening-port, expect: {error: ERR}}
  - {at: a, send: FAILOVER SOON, expect: {error: ERR}}
  - {at: a, send: FAILOVER TIMEOUT, expect: {error: ERR}}
  - {at: a, send: WAIT 1 -1, expect: {error: ERR}}
  - {at: a, send: WAIT many 1, expect: {error: ERR}}
  - {at: a, send: FLUSHALL SOON, expect: {error: ERR}}
  - {at: a, send: FLUSHDB ASYNC SYNC, expect: {error: ERR}}
  - {at: a, send: BGSAVE SOON, expect: {error: ERR}}
  - {at: a, send: SHUTDOWN SOON, expect: {error: ERR}}
  - {at: a, send: SHUTDOWN SAVE NOSAVE, expect: {error: ERR}}
  - {at: a, send: CLIENT PAUSE -1, expect: {error: ERR}}
  - {at: a, send: CLIENT PAUSE 100000 SOME, expect: {error: ERR}}
  - {at: a, send: 'RESTORE k 0 "\x00\x3f\x76\x09\x00\xea\x8b\xf5\x0b\xe0\xee\xf8\x09" REPLACE', expect: {error: ERR}}
  - {at: a, send: SET last v, expect: OK}
  - sync: b
  - {at: b, send: DBSIZE, expect: 2}
  - {at: b, send: GET k, expect: v}
  - {at: b, send: TTL k, expect: {min: 900}}
forbid: all
