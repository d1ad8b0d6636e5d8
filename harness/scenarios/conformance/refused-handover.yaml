about: A primary takes its role back when the replica refuses to take over from it.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-ping-replica-period: 3600, repl-timeout: 7200}
steps:
  - {at: a, send: SET k 1, expect: OK}
  - sync: b
  # The delay leaves time to change the replica's history before the request reaches it.
  - link: {from: b, to: a, delay: 1s}
  - {at: a, send: FAILOVER, expect: OK}
  - {at: a, info: master_failover_state, expect: failover-in-progress, within: 10s}
  - {at: b, send: REPLICAOF NO ONE, expect: OK}
  - {at: a, info: master_failover_state, expect: no-failover, within: 20s}
  - {at: a, info: role, expect: master}
  - {at: a, send: SET k 2, expect: OK}
