about: An output limit below repl-backlog-size does not drop a replica that resumes from far back.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-backlog-size: 4mb, client-output-buffer-limit: replica 64kb 0 0}
steps:
  - pause: b
  - {at: a, send: CLIENT KILL TYPE replica, expect: 1}
  - fill: {at: a, keys: 200, size: 8000, prefix: "k:", fixed: true}
  - resume: b
  - sync: [b]
  - {at: a, info: sync_full, expect: 1}
  - {at: a, info: sync_partial_ok, expect: 1}
forbid: all
