about: A trim that spares unacknowledged entries removes the same ones on a replica.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XGROUP CREATE log crew 0 MKSTREAM, expect: OK}
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XADD log 2-1 f v, expect: 2-1}
  - {at: a, send: XADD log 3-1 f v, expect: 3-1}
  - {at: a, send: XREADGROUP GROUP crew ann STREAMS log >}
  - {at: a, send: XACK log crew 2-1, expect: 1}
  - {at: a, send: XTRIM log MAXLEN 0 ACKED, expect: 1}
  - sync: [b]
  - {at: b, send: XRANGE log - +, expect: [[1-1, [f, v]], [3-1, [f, v]]]}
forbid: all
