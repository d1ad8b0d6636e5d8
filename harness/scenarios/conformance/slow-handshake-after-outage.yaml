about: A replica gives each new connection the whole of repl-timeout, however long its link has been down.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-timeout: 5, repl-ping-replica-period: 1, repl-diskless-sync-delay: 0}
steps:
  - kill: a
  - sleep: 6s
  - link: {from: a, to: b, delay: 1200ms}
  - start: a
  - {at: b, info: master_link_status, expect: up, within: 30s}
