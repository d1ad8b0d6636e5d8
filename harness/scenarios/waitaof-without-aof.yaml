about: WAITAOF must not count a replica that has no AOF, also for a write that came before the first replica.
nodes: {a: {}, b: {}}
steps:
  - {at: a, send: SET k v, expect: OK}
  - follow: {b: a}
  - sync: [b]
  - {at: a, send: WAITAOF 0 1 200, expect: [0, 0]}
