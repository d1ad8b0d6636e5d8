about: After one XREADGROUP of several streams, with NOACK or without, each group is at its own place on a replica.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: XGROUP CREATE early crew 0 MKSTREAM, expect: OK}
  - {at: a, send: XGROUP CREATE late crew 0 MKSTREAM, expect: OK}
  - {at: a, send: XADD early 1-1 f v, expect: 1-1}
  - {at: a, send: XADD late 8-1 f v, expect: 8-1}
  - {at: a, send: XREADGROUP GROUP crew ann STREAMS early late > >}
  - {at: a, send: XADD late 9-1 f v, expect: 9-1}
  - {at: a, send: XREADGROUP GROUP crew ann NOACK STREAMS early late > >}
  - {at: a, send: XADD early 2-1 f v, expect: 2-1}
  - sync: [b]
  - promote: b
  - {at: b, send: XREADGROUP GROUP crew bob STREAMS early late > >, expect: [[early, [[2-1, [f, v]]]]]}
  - {at: b, send: XPENDING late crew, expect: [1, 8-1, 8-1, [[ann, 1]]]}
forbid: all
