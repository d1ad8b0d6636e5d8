about: After a short cut, a replica takes only what it missed from the backlog, deletions included.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET brief v PX 500, expect: OK}
  - sync: [b]
  - partition: [a, b]
  - link: {from: a, to: b, reset: true}
  - {at: a, send: SET later v, expect: OK}
  - {at: a, info: expired_keys, expect: 1, within: 10s}
  - heal: all
  - sync: [b]
  - {at: a, info: sync_partial_ok, expect: 1}
  - {at: a, info: sync_full, expect: 1}
  - {at: b, send: DBSIZE, expect: 1}
forbid: all
