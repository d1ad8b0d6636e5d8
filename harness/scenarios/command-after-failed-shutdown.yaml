about: A SHUTDOWN waits for a replica, and then cannot save. The server must go on serving that client.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-diskless-sync-delay: 0, save: ''}
steps:
  - sync: all
  - {at: a, send: SET k v, expect: OK}
  - disk: {a: full}
  - {at: a, send: SHUTDOWN SAVE, expect: {error: ERR}}
  - {at: a, send: GET k, expect: v}
anomalies: []
