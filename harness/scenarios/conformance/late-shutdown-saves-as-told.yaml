about: SHUTDOWN keeps its SAVE or NOSAVE when it has given up waiting for a replica.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a}
config: {save: "", shutdown-timeout: 1, repl-diskless-sync-delay: 0}
steps:
  - partition: [a, b]
  - {at: a, send: SET k 1, expect: OK}
  - {at: a, send: SHUTDOWN SAVE}
  - start: a
  - {at: a, send: GET k, expect: 1}
  - heal: all
  - sync: b
  - {at: a, send: 'CONFIG SET save "3600 100"', expect: OK}
  - partition: [a, b]
  - {at: a, send: SET unsaved v, expect: OK}
  - {at: a, send: SHUTDOWN NOSAVE}
  - {at: a, read_files: dump.rdb, expect: {not: {contains: unsaved}}}
