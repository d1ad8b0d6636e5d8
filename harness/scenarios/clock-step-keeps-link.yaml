about: A step of the wall clock must not trip repl-timeout, which is a duration.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - clock: {b: +120s}
  - sleep: 2.5s
  - sync: [b]
  - {at: a, info: sync_partial_ok, expect: 0}
forbid: all
