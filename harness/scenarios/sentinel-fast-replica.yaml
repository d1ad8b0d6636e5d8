about: Sentinels do not look at clocks, so they elect a replica on which a lease has already expired.
nodes:
  a: {}
  b: {replicaof: a, clock: +5m}
  c: {replicaof: a}
sentinels: 3
variants:
  b-preferred: {}
  b-barred: {}
steps:
  - {at: b, send: CONFIG SET replica-priority 10, only: b-preferred}
  - {at: b, send: CONFIG SET replica-priority 0, only: b-barred}
  - {at: a, client: ann, send: SET lease ann NX PX 120000, expect: OK}
  - sync: all
  - failover: all
  - {at: b, client: bob, send: SET lease bob NX PX 120000, expect: OK, only: b-preferred}
  - say: A priority of 0 keeps a replica with a doubtful clock from being elected.
    at: c
    client: bob
    send: SET lease bob NX PX 120000
    expect: null
    only: b-barred
