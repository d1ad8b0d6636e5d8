about: FAILOVER is refused, and pauses nothing, without a replica that is online or with options that do not fit.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync: "yes", repl-diskless-sync-delay: 100}
steps:
  - {at: a, send: FAILOVER, expect: {error: ERR}}
  - {at: a, send: FAILOVER ABORT, expect: {error: ERR}}
  - {at: a, as: replica, tell: REPLCONF listening-port 6001 ip-address 127.0.0.1 capa eof}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, info: connected_slaves, expect: 1, within: 10s}
  - {at: a, send: FAILOVER TO 127.0.0.1 6001, expect: {error: ERR}}
  - {at: a, send: FAILOVER TO 127.0.0.1 6002, expect: {error: ERR}}
  - {at: a, send: FAILOVER TIMEOUT 0, expect: {error: ERR}}
  - {at: a, send: FAILOVER TIMEOUT 100 FORCE, expect: {error: ERR}}
  - {at: a, send: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1 FAILOVER, expect: {error: ERR}}
  - {at: a, info: master_failover_state, expect: no-failover}
  - {at: a, send: SET k v, expect: OK}
