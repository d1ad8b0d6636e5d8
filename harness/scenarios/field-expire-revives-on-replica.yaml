about: HPEXPIRE of a live field and a dead one must stream only the live one, or the dead one returns on the replica.
needs: field-ttls
nodes:
  a: {}
  b: {replicaof: a, clock: -1s}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h live 1 dead 2, expect: 2}
  - {at: a, send: HPEXPIRE h 200 FIELDS 1 dead, expect: [1]}
  - sleep: 300ms
  - {at: a, send: HPEXPIRE h 600000 FIELDS 2 live dead, expect: [1, -2]}
  - sync: [b]
  - sleep: 1s
  - {at: b, send: HGET h dead, expect: null}
forbid: all
