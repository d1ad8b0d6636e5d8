about: REPLICAOF with the same port on another host changes the primary.
needs: redis-7
nodes:
  b: {}
steps:
  # Nothing can listen on port 0.
  - {at: b, send: REPLICAOF 127.0.0.1 0, expect: OK}
  - {at: b, send: REPLICAOF 127.0.0.2 0, expect: OK}
  - {at: b, info: master_host, expect: 127.0.0.2}
  - {at: b, send: REPLICAOF NO TWO, expect: {error: ERR}}
  - {at: b, info: role, expect: slave}
  - {at: b, send: REPLICAOF NO ONE, expect: OK}
forbid: all
