about: FAILOVER's timeout bounds the wait for a replica to catch up, and not the handover that follows.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-ping-replica-period: 3600, repl-timeout: 7200}
steps:
  - {at: a, send: SET k v, expect: OK}
  - sync: b
  - {at: a, send: WAIT 1 5000, expect: 1}
  - sleep: 1500ms
  # An acknowledgement takes one such delay, and a handshake several.
  - link: {from: b, to: a, delay: 1s}
  - {at: a, send: FAILOVER TIMEOUT 1700, expect: OK}
  - {at: b, info: role, expect: master, within: 20s}
  - {at: a, info: master_link_status, expect: up, within: 20s}
  - heal: all
forbid: all
