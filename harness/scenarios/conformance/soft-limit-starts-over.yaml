about: A replica's time over its soft output limit is counted anew each time that it has caught up.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-diskless-sync-delay: 0, repl-backlog-size: 16kb, client-output-buffer-limit: replica 0 100kb 5}
steps:
  - sync: b
  - pause: b
  - fill: {at: a, keys: 30, size: 100000, fixed: true}
  - sleep: 1s
  - resume: b
  - sync: b
  - {at: a, send: SET k v, expect: OK}
  - sleep: 5s
  - pause: b
  - fill: {at: a, keys: 30, size: 100000, fixed: true}
  - sleep: 1s
  - {at: a, send: SET k v, expect: OK}
  - resume: b
  - sync: b
  - {at: a, info: sync_full, expect: 1}
  - {at: a, info: sync_partial_ok, expect: 0}
forbid: all
