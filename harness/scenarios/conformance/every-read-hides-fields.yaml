about: The commands that give a hash's fields or values leave out, on a replica, a field that has expired.
needs: field-ttls
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: HSET h brief v lasting w, expect: 2}
  - {at: a, send: HEXPIRE h 30 FIELDS 1 brief, expect: [1]}
  - sync: [b]
  - clock: {b: +40s}
  - {at: b, send: HMGET h brief lasting, expect: [null, w]}
  - {at: b, send: HEXISTS h brief, expect: 0}
  - {at: b, send: HSTRLEN h brief, expect: 0}
  - {at: b, send: HGETALL h, expect: [lasting, w]}
  - {at: b, send: HKEYS h, expect: [lasting]}
  - {at: b, send: HVALS h, expect: [w]}
  - {at: b, send: HSCAN h 0, expect: [0, [lasting, w]]}
  - {at: b, send: HTTL h FIELDS 1 brief, expect: [-2]}
anomalies: [early-expiry]
forbid: [late-read, stale-read, lost-write]
