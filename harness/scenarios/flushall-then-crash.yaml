about: A replica that missed a FLUSHALL must not resume, with its keys, from a primary that restarts from the emptied RDB.
nodes:
  a: {}
  b: {replicaof: a}
config: {save: 3600 100}
steps:
  - {at: a, send: SET k v, expect: OK}
  - sync: all
  - link: {from: a, to: b, stall: true}
  - {at: a, send: FLUSHALL, expect: OK}
  - kill: a
  - link: {from: a, to: b, reset: true}
  - start: a
  - heal: all
  - {at: a, send: SET other v, expect: OK}
  - sync: all
  - {at: a, send: GET k, expect: null}
