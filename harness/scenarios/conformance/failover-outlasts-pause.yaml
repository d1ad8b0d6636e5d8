about: Writes stay held for a FAILOVER when a CLIENT PAUSE ends, by its time or by UNPAUSE.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - partition: [a, b]
  - {at: a, send: SET k 1, expect: OK}
  - {at: a, send: CLIENT PAUSE 300 WRITE, expect: OK}
  - {at: a, send: FAILOVER, expect: OK}
  - {at: a, client: writer, send: SET k 2, wait: false}
  - sleep: 1s
  - {at: a, send: GET k, expect: 1}
  - {at: a, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: a, send: CLIENT UNPAUSE, expect: OK}
  - sleep: 300ms
  - {at: a, send: GET k, expect: 1}
  - {at: a, send: FAILOVER ABORT, expect: OK}
  - {at: a, client: writer, receive: OK}
  - heal: all
forbid: all
