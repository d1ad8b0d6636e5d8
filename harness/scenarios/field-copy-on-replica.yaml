about: COPY of a hash with an expired field that is not yet reaped must leave the same fields on the replica.
needs: field-ttls
nodes:
  a: {}
  b: {replicaof: a, clock: -1m}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h live 1 dead 2, expect: 2}
  - {at: a, send: HPEXPIRE h 100 FIELDS 1 dead, expect: [1]}
  - sleep: 200ms
  - {at: a, send: COPY h twin, expect: 1}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, send: HLEN twin, expect: 1, within: 10s}
  - {at: b, send: HLEN twin, expect: 1, within: 3s}
