about: A replica's AOF rewrite keeps the keys that it only hides.
nodes:
  a: {}
  b: {replicaof: a, config: {appendonly: yes}}
steps:
  - {at: a, send: SET k v EX 30, expect: OK}
  - sync: [b]
  - {at: b, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - clock: {b: +40s}
  - {at: b, send: BGREWRITEAOF}
  - {at: b, info: aof_rewrite_scheduled, expect: 0, within: 10s}
  - {at: b, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - kill: a
  - kill: b
  - clock: {b: +0s}
  - start: b
  - {at: b, send: GET k, expect: v}
forbid: all
