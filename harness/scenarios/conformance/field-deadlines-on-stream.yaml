about: A field's TTL goes on the stream as a deadline, and its expiry as HDEL.
needs: hsetex
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: FULLRESYNC}}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}}
  - {at: a, send: HSET h f 1 g 2, expect: 2}
  - {at: a, as: replica, hear: {contains: HSET}}
  - {at: a, send: HEXPIREAT h 4102444800 FIELDS 1 f, expect: [1]}
  - {at: a, as: replica, hear: [HPEXPIREAT, h, 4102444800000, FIELDS, 1, f]}
  - {at: a, send: HEXPIRE h 100 NX FIELDS 1 f, expect: [0]}
  - {at: a, send: HGETEX h EX 100 FIELDS 1 f, expect: [1]}
  - {at: a, as: replica, hear: [HPEXPIREAT, h, {min: 1e12}, FIELDS, 1, f]}
  - {at: a, send: HSETEX h PX 100 FIELDS 1 f 3, expect: 1}
  - {at: a, as: replica, hear: [HSETEX, h, PXAT, {min: 1e12}, FIELDS, 1, f, 3]}
  - {at: a, as: replica, hear: [HDEL, h, f]}
