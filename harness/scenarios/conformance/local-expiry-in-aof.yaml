about: A writable replica's own key that expired and was written anew has only its new value after a restart.
needs: redis-7
nodes:
  a: {}
  b: {replicaof: a, config: {replica-read-only: "no", appendonly: "yes", appendfsync: always}}
steps:
  - {at: b, info: aof_rewrite_scheduled, expect: 0, within: 10s}
  - {at: b, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: b, send: SET count 7 PX 100, expect: OK}
  - sleep: 200ms
  - {at: b, send: INCR count, expect: 1}
  - kill: a
  - stop: b
  - start: b
  - {at: b, send: GET count, expect: 1}
