about: Sentinels put replica-priority before lag, so a preferred replica is elected though it lacks a lease.
nodes:
  a: {}
  b: {replicaof: a}
  c: {replicaof: a}
sentinels: 3
variants:
  b-preferred: {}
  equal-priority: {}
steps:
  - {at: b, send: CONFIG SET replica-priority 10, only: b-preferred}
  - link: {from: a, to: b, stall: true}
  - {at: a, client: ann, send: SET lease ann NX PX 120000, expect: OK}
  - sync: [c]
  - failover: all
  - {at: b, client: bob, send: SET lease bob NX PX 120000, expect: OK, only: b-preferred}
  - say: At equal priority, the replica that is furthest on wins.
    at: c
    client: bob
    send: SET lease bob NX PX 120000
    expect: null
    only: equal-priority
