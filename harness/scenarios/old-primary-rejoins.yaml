about: An old primary that reaps one key after the promotion has a history of its own, and needs a full sync to rejoin.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET k v PX 1500, expect: OK}
  - sync: [b]
  - promote: b
  - {at: a, info: expired_keys, expect: 1, within: 10s}
  - follow: {a: b}
  - sync: [a]
  - {at: b, info: sync_full, expect: 1}
  - {at: b, info: sync_partial_ok, expect: 0}
forbid: all
