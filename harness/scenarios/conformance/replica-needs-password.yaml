about: A replica with the wrong masterauth, or with none, gets nothing until that is put right.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {requirepass: right, masterauth: right}
steps:
  - {at: b, send: CONFIG SET masterauth wrong, expect: OK}
  - {at: a, send: CLIENT KILL TYPE replica, expect: 1}
  - {at: a, send: SET k v, expect: OK}
  - sleep: 2s
  - {at: b, send: CONFIG SET masterauth "", expect: OK}
  - sleep: 2s
  - {at: b, info: master_link_status, expect: down}
  - {at: b, send: EXISTS k, expect: 0}
  - {at: b, send: CONFIG SET masterauth right, expect: OK}
  - {at: b, send: GET k, expect: v, within: 10s}
forbid: all
