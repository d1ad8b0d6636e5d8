about: Reading an expired key counts as a miss, on a replica too, and a write counts as neither.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET live v, expect: OK}
  - {at: a, send: SET dead v PX 50, expect: OK}
  - sync: [b]
  - sleep: 400ms
  - {at: b, send: CONFIG RESETSTAT, expect: OK}
  - {at: b, send: MGET live dead dead, expect: [v, null, null]}
  - {at: b, info: keyspace_hits, expect: 1}
  - {at: b, info: keyspace_misses, expect: 2}
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - {at: a, send: MGET live dead, expect: [v, null]}
  - {at: a, send: EXPIRE live 100, expect: 1}
  - {at: a, send: EXPIRE missing 100, expect: 0}
  - {at: a, info: keyspace_hits, expect: 1}
  - {at: a, info: keyspace_misses, expect: 1}
forbid: all
