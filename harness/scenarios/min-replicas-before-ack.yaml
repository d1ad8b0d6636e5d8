about: A replica is cut off while it waits for its snapshot. It has acknowledged nothing, so it must not count for min-replicas-to-write.
nodes:
  a: {config: {min-replicas-to-write: 1, repl-diskless-sync: yes}}
  b: {}
steps:
  - {at: a, send: CONFIG SET repl-diskless-sync-delay 2}
  - follow: {b: a}
  - {at: a, info: connected_slaves, expect: 1, within: 2s}
  - partition: [a, b]
  - sleep: 5s
  - {at: a, send: SET k v, expect: {error: NOREPLICAS}}
forbid: all
