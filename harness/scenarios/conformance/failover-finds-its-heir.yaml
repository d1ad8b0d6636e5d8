about: FAILOVER refuses a target that is no replica, and with no target takes one that has caught up.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: a}
steps:
  - {at: a, send: FAILOVER TO 127.0.0.1 1, expect: {error: ERR}}
  - partition: [a, b]
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: FAILOVER, expect: OK}
  - {at: c, info: role, expect: master, within: 10s}
  - {at: a, info: role, expect: slave, within: 10s}
  - {at: c, send: GET k, expect: v}
  - heal: all
forbid: all
