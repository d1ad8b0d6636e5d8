about: A deadline in the past deletes each field that the command names and no other, on a replica too.
needs: hsetex
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: HSET h a 1 b 1 c 1 d 1 e 1 f 1 kept 1, expect: 7}
  - {at: a, send: HSETEX h PXAT 1 FIELDS 2 a kept b kept, expect: 1}
  - {at: a, send: HGETEX h PXAT 1 FIELDS 2 c d, expect: [1, 1]}
  - {at: a, send: HPEXPIREAT h 1 FIELDS 2 e f, expect: [2, 2]}
  - {at: a, send: HKEYS h, expect: [kept]}
  - sync: b
  - {at: b, send: HKEYS h, expect: [kept]}
forbid: all
