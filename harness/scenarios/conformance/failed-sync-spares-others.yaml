about: When the snapshot for a new replica fails, the replicas that are online keep their links.
nodes:
  a: {}
config: {repl-diskless-sync: "no", repl-diskless-sync-delay: 0, save: ""}
steps:
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: {contains: SNAPSHOT}, skip: true}
  - disk: {a: snapshots_fail}
  - {at: a, as: replica, client: new, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: new, hear: {error: ""}, skip: true}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, as: replica, hear: [SET, k, v]}
