about: A FAILOVER that times out or is aborted leaves the primary as it was, with its ID and its links.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: REPLCONF listening-port 6001 ip-address 127.0.0.1}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: SET k 1, expect: OK}
  - {at: a, send: FAILOVER TO 127.0.0.1 6001 FORCE, expect: {error: ERR}}
  - {at: a, send: FAILOVER, expect: OK}
  - {at: a, info: master_failover_state, expect: waiting-for-sync}
  - {at: a, send: FAILOVER, expect: {error: ERR}}
  - {at: a, send: REPLICAOF NO ONE, expect: {error: ERR}}
  - {at: a, send: GET k, expect: 1}
  - {at: a, client: writer, send: SET k 2, wait: false}
  - {at: a, send: GET k, expect: 1}
  - {at: a, send: FAILOVER ABORT, expect: OK}
  - {at: a, client: writer, receive: OK}
  - {at: a, send: FAILOVER TIMEOUT 200, expect: OK}
  - {at: a, send: SET k 3, expect: OK}
  - {at: a, as: replica, hear: [SET, k, 3], skip: true}
  - {at: a, send: CLIENT PAUSE 500 WRITE, expect: OK}
  - {at: a, send: FAILOVER, expect: OK}
  - {at: a, send: FAILOVER ABORT, expect: OK}
  - {at: a, send: SET k 4, expect: OK}
  - {at: a, info: master_failover_state, expect: no-failover}
  - {at: a, info: second_repl_offset, expect: -1}
  - {at: a, send: FAILOVER TIMEOUT 1000, expect: OK}
  - {at: a, send: FAILOVER ABORT, expect: OK}
  - {at: a, send: FAILOVER, expect: OK}
  - sleep: 1500ms
  - {at: a, info: master_failover_state, expect: waiting-for-sync}
  - {at: a, send: FAILOVER ABORT, expect: OK}
