about: An old primary that took a write of its own drops it when it follows the new one, though their offsets would fit.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET shared v, expect: OK}
  - sync: [b]
  - promote: b
  - {at: a, send: SET old v, expect: OK}
  - {at: b, send: SET new v, expect: OK}
  - follow: {a: b}
  - sync: [a]
  - {at: a, send: MGET shared old new, expect: [v, null, v]}
forbid: [divergence, stuck]
