about: An expiry is streamed as UNLINK or DEL by lazyfree-lazy-expire, and an eviction by lazyfree-lazy-eviction.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0, lazyfree-lazy-expire: "yes", lazyfree-lazy-eviction: "no", lazyfree-lazy-server-del: "no"}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k v PX 50, expect: OK}
  - {at: a, as: replica, hear: {contains: SET}}
  - {at: a, as: replica, hear: [UNLINK, k]}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: EXPIRE k 0, expect: 1}
  - {at: a, as: replica, hear: {contains: SET}}
  - {at: a, as: replica, hear: [UNLINK, k]}
  - {at: a, send: CONFIG SET lazyfree-lazy-expire no lazyfree-lazy-eviction yes lazyfree-lazy-server-del yes, expect: OK}
  - {at: a, send: SET k v PX 50, expect: OK}
  - {at: a, as: replica, hear: {contains: SET}}
  - {at: a, as: replica, hear: [DEL, k]}
  - {at: a, send: SET k v EX 100, expect: OK}
  - {at: a, send: CONFIG SET maxmemory-policy volatile-ttl maxmemory 1, expect: OK}
  - {at: a, send: PING, expect: PONG}
  - {at: a, as: replica, hear: {contains: SET}}
  - {at: a, as: replica, hear: [UNLINK, k]}
