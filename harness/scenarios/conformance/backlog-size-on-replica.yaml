about: The backlog keeps about repl-backlog-size bytes, on a replica too, and follows a change of that setting.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-backlog-size: 64kb}
steps:
  - fill: {at: a, keys: 100, size: 4000, prefix: "k:", fixed: true}
  - sync: [b]
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: repl_backlog_histlen, expect: {min: 64kb, max: 128kb}, within: 10s}
  - {at: b, info: repl_backlog_histlen, expect: {min: 64kb, max: 128kb}, within: 10s}
  - {at: a, send: CONFIG SET repl-backlog-size 1mb, expect: OK}
  - {at: a, info: repl_backlog_histlen, expect: {min: 64kb}}
  - fill: {at: a, keys: 100, size: 4000, prefix: "k:", fixed: true}
  - {at: a, info: repl_backlog_histlen, expect: {min: 400kb}}
  - sync: [b]
  - {at: a, send: CONFIG SET repl-backlog-size 16kb, expect: OK}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, info: repl_backlog_histlen, expect: {max: 64kb}, within: 10s}
  - {at: a, info: sync_full, expect: 1}
forbid: all
