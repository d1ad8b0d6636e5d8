about: A replica refuses WAIT and FAILOVER, and does not take over from a node with another history.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: b, send: WAIT 1 10, expect: {error: ERR}}
  - {at: b, send: FAILOVER, expect: {error: ERR}}
  - {at: b, send: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1 FAILOVER, expect: {error: ERR}}
  - {at: b, send: REPLICAOF 127.0.0.1 70000, expect: {error: ERR}}
  - {at: b, send: REPLICAOF 127.0.0.1 port, expect: {error: ERR}}
  - {at: b, send: ROLE, expect: [slave, 127.0.0.1, {min: 1}, connected, {min: 0}]}
  - {at: a, info: sync_full, expect: 1}
  - {at: a, info: sync_partial_ok, expect: 0}
forbid: all
