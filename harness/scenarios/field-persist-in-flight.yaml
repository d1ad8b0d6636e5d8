about: A field that was made permanent stays on a replica, even if HPERSIST arrives after the field's old deadline.
needs: field-ttls
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: HSET h f 1 g 2, expect: 2}
  - {at: a, send: HPEXPIRE h 1500 FIELDS 1 f, expect: [1]}
  - sync: [b]
  - link: {from: a, to: b, stall: true}
  - {at: a, send: HPERSIST h FIELDS 1 f, expect: [1]}
  - sleep: 1.7s
  - heal: all
  - sync: [b]
  - {at: b, send: HGET h f, expect: 1}
forbid: all
