about: A primary that is cut off with its clients goes on taking writes, and loses them all when the partition heals.
nodes:
  a: {}
  b: {replicaof: a}
sentinels: 3
config: {repl-diskless-sync-delay: 0}
variants:
  default: {}
  min-replicas: {min-replicas-to-write: 1, min-replicas-max-lag: 1}
steps:
  - workload: {kind: register, clients: 2, rate: 50, for: 8s}
  - sleep: 500ms
  - say: The clients are on the minority side, and the majority elects b.
    partition: [[a, s1, clients], [b, s2, s3]]
  - {at: b, info: role, expect: master, within: 60s}
  - sleep: 3s
  - {at: a, send: SET late v, expect: OK, only: default}
  - say: With min-replicas-to-write, a has noticed that it is alone.
    at: a
    send: SET late v
    expect: {error: NOREPLICAS}
    within: 10s
    only: min-replicas
  - heal: all
  - {at: a, info: role, expect: slave, within: 60s}
  - sync: all
  - {at: a, send: GET late, expect: null}
anomalies: [lost-write]
