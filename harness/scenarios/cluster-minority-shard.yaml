about: A primary that is cut off from the rest of its Cluster takes writes until cluster-node-timeout, and loses them.
topology: cluster
nodes:
  a: {}
  b: {}
  c: {}
  d: {replicaof: a}
config: {repl-diskless-sync-delay: 0}
variants:
  timeout-4s: {cluster-node-timeout: 4000}
  timeout-1s: {cluster-node-timeout: 1000}
steps:
  - workload: {kind: register, clients: 3, keys: 30, rate: 100, for: 10s}
  - sleep: 500ms
  - say: Clients still reach a, which has the slot of this key.
    partition: [[a], [b, c, d]]
  - {at: a, send: "SET {b}:order ann", expect: OK}
  - {at: a, send: "GET {b}:order", expect: {error: CLUSTERDOWN}, within: 60s}
  - {at: d, info: role, expect: master, within: 60s}
  - heal: all
  - {at: a, info: role, expect: slave, within: 60s}
  - sync: all
  - {at: d, send: "GET {b}:order", expect: null, within: 60s}
anomalies: [lost-write]
