about: HRANDFIELD on a replica must not name a field that has expired, though the replica still stores it.
needs: field-ttls
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h live 1 dead 2, expect: 2}
  - {at: a, send: HPEXPIRE h 200 FIELDS 1 dead, expect: [1]}
  - sync: [b]
  - sleep: 300ms
  - {at: b, send: HGET h dead, expect: null}
  - {at: b, send: HRANDFIELD h 9, expect: [live]}
forbid: all
