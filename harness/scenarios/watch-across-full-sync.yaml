about: A client watches a missing key on a replica, and a full sync then brings it. The transaction must be aborted.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-backlog-size: 16kb, repl-diskless-sync-delay: 0}
steps:
  - partition: [a, b]
  - {at: a, send: CLIENT KILL TYPE replica}
  - {at: b, client: watcher, send: WATCH k, expect: OK}
  - {at: b, client: watcher, send: GET k, expect: null}
  - {at: a, send: SET k v}
  - fill: {at: a, keys: 100, size: 1kb, fixed: true}
    say: The replica falls out of the backlog
  - heal: all
  - sync: all
  - {at: a, info: sync_full, expect: 2}
  - {at: b, client: watcher, send: MULTI, expect: OK}
  - {at: b, client: watcher, send: GET k, expect: QUEUED}
  - {at: b, client: watcher, send: EXEC, expect: null}
anomalies: []
