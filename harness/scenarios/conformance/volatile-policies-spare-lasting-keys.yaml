about: No volatile policy evicts a key without a TTL, and a paused primary evicts nothing.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET lasting v, expect: OK}
  - {at: a, send: SET k v EX 1000, expect: OK}
  - {at: a, send: CONFIG SET maxmemory-policy volatile-random maxmemory 1, expect: OK}
  - {at: a, send: KEYS *, expect: [lasting], within: 10s}
  - {at: a, send: CONFIG SET maxmemory 0, expect: OK}
  - {at: a, send: SET k v EX 1000, expect: OK}
  - {at: a, send: CONFIG SET maxmemory-policy volatile-lfu maxmemory 1, expect: OK}
  - {at: a, send: KEYS *, expect: [lasting], within: 10s}
  - {at: a, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: a, send: CONFIG SET maxmemory-policy allkeys-random, expect: OK}
  - sleep: 200ms
  - {at: a, send: KEYS *, expect: [lasting]}
  - {at: a, send: CLIENT UNPAUSE, expect: OK}
  - {at: a, send: KEYS *, expect: [], within: 10s}
  - {at: a, info: evicted_keys, expect: 3}
forbid: all
