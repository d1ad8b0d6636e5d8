about: A replica whose writes are paused neither applies nor acknowledges a lease, and is then promoted.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: b}
steps:
  - {at: a, send: SET warm v}
  - sync: [b, c]
  - {at: b, send: CLIENT PAUSE 60000 WRITE, expect: OK}
  - {at: a, send: SET lease ann NX PX 60000, expect: OK}
  - {at: a, send: WAIT 1 300, expect: 0}
  - {at: b, send: EXISTS lease, expect: 0}
  - kill: a
  - promote: b
  - {at: b, send: CLIENT UNPAUSE}
  - sync: [c]
  - {at: b, send: GET lease}
  - {at: c, send: GET lease}
