about: A replica applies its stream whatever its own maxmemory and min-replicas-to-write, and evicts nothing.
needs: redis-7
nodes:
  b: {}
config: {maxmemory-policy: allkeys-lru, min-replicas-to-write: 1}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: b, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: b, info: master_link_status, expect: up, within: 10s}
  - {at: b, send: CONFIG SET maxmemory 1, expect: OK}
  - {at: b, as: primary, tell: [SET one v EX 100, SET two v, APPEND two w]}
  - {at: b, send: GET two, expect: vw, within: 10s}
  - {at: b, send: DBSIZE, expect: 2}
  - {at: b, info: evicted_keys, expect: 0}
