about: A primary cannot start the snapshot for a replica, as when fork finds no memory. The next attempt must work.
nodes:
  a: {}
  b: {}
config: {repl-diskless-sync: yes, repl-diskless-sync-delay: 0, save: ''}
steps:
  - {at: a, send: SET k v, expect: OK}
  - disk: {a: snapshots_fail}
  - follow: {b: a}
  - sleep: 500ms
  - disk: {a: ok}
  - sync: all
  - {at: b, send: GET k, expect: v}
anomalies: []
