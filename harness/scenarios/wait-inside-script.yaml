about: A lease is checked by a WAIT inside a script while the replica is cut off, and the replica must not count.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - partition: [a, b]
  - {at: a, send: SET lease ann NX PX 30000, expect: OK}
  # A server may also refuse WAIT in a script.
  - at: a
    send:
      - EVAL
      - "local count = redis.pcall('WAIT', 1, 0) return type(count) == 'table' and 0 or count"
      - 0
    expect: 0
  - kill: a
  - promote: b
  - {at: b, send: SET lease bob NX PX 30000, expect: OK}
