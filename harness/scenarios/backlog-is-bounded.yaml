about: The backlog does not grow past repl-backlog-size while a replica is away, so a long absence costs a full sync.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-backlog-size: 16kb}
steps:
  - pause: b
  - {at: a, send: CLIENT KILL TYPE replica, expect: 1}
  - fill: {at: a, keys: 2000, size: 100, fixed: true}
  - {at: a, info: repl_backlog_histlen, expect: {max: 50000}}
  - resume: b
  - sync: [b]
  - {at: a, info: sync_partial_err, expect: {min: 1}}
  - {at: a, info: sync_full, expect: 2}
forbid: all
