about: A node that writes and steps down within one transaction does not resume with a key that its new primary lacks.
nodes:
  a: {}
  b: {replicaof: a}
config: {repl-diskless-sync-delay: 0, repl-ping-replica-period: 3600, repl-timeout: 7200}
steps:
  - {at: a, send: SET shared v, expect: OK}
  - sync: b
  - promote: b
  - {at: a, send: MULTI, expect: OK}
  - {at: a, send: SET own v, expect: QUEUED}
  - {at: a, send: REPLICAOF 127.0.0.1 0, expect: QUEUED}
  - {at: a, send: EXEC, expect: [OK, OK]}
  - follow: {a: b}
  - sync: a
  - {at: a, send: GET own, expect: null}
anomalies: [lost-write: own]
