about: A transaction with a write is refused whole if, since it was queued, the server has stopped taking writes.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET other v, expect: OK}
  - {at: a, client: tx, send: MULTI, expect: OK}
  - {at: a, client: tx, send: SET k v, expect: QUEUED}
  - {at: a, send: CONFIG SET min-replicas-to-write 1, expect: OK}
  - {at: a, client: tx, send: EXEC, expect: {error: EXECABORT}}
  - {at: a, send: CONFIG SET min-replicas-to-write 0, expect: OK}
  - {at: a, client: tx, send: MULTI, expect: OK}
  - {at: a, client: tx, send: SET k v, expect: QUEUED}
  - {at: a, send: CONFIG SET maxmemory 1, expect: OK}
  - {at: a, client: tx, send: EXEC, expect: {error: EXECABORT}}
  - {at: a, send: CONFIG SET maxmemory 0, expect: OK}
  - {at: a, client: tx, send: MULTI, expect: OK}
  - {at: a, client: tx, send: SET k v, expect: QUEUED}
  - {at: a, as: primary, hear: {contains: PSYNC}, skip: true}
  - {at: a, as: primary, tell: [{raw: '+FULLRESYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1000\r\n'}, {rdb: ''}]}
  - {at: a, info: master_link_status, expect: up, within: 10s}
  - {at: a, client: tx, send: EXEC, expect: {error: EXECABORT}}
  - {at: a, send: EXISTS k, expect: 0}
