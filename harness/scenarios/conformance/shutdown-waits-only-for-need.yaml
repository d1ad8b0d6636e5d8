about: A primary shuts down as soon as its replicas have acknowledged all, and refuses options that it does not know.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {shutdown-timeout: 1000, repl-timeout: 1000}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: SHUTDOWN LATER, expect: {error: ERR}}
  - {at: a, send: SHUTDOWN SAVE NOSAVE, expect: {error: ERR}}
  - stop: a
  - {at: b, send: GET k, expect: v}
forbid: all
