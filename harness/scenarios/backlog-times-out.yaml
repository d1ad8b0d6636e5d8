about: A primary that has freed its backlog takes a new ID, so a returning replica gets a full sync and misses nothing.
nodes:
  a: {config: {repl-backlog-ttl: 1}}
  b: {replicaof: a}
steps:
  - pause: b
  - {at: a, send: CLIENT KILL TYPE replica, expect: 1}
  - {at: a, info: repl_backlog_active, expect: 0, within: 10s}
  - {at: a, send: SET missed v, expect: OK}
  - resume: b
  - {at: b, send: GET missed, expect: v, within: 10s}
  - {at: a, info: sync_full, expect: 2}
forbid: [lost-write, divergence, stuck]
