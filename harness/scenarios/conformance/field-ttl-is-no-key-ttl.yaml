about: INFO keyspace does not count a hash among the keys that expire only because one of its fields does.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HEXPIRE h 1000 FIELDS 1 f, expect: [1]}
  - {at: a, info: db0.expires, expect: 0}
  - {at: a, send: TTL h, expect: -1}
  - {at: a, send: PERSIST h, expect: 0}
  - {at: a, send: EXPIRE h 2000, expect: 1}
  - {at: a, info: db0.expires, expect: 1}
forbid: all
