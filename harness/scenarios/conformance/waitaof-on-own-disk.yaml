about: WAITAOF returns once the write is on the node's own disk, where it outlives a power loss, and a replica refuses it.
nodes:
  a: {}
  b: {replicaof: a}
config: {appendonly: "yes", appendfsync: always}
steps:
  - {at: b, send: WAITAOF 0 0 10, expect: {error: ERR}}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: WAITAOF 2 0 10, expect: {error: ERR}}
  - {at: a, send: WAITAOF 1 1 10000, expect: [1, 1]}
  - power_loss: b
  - power_loss: a
  - start: a
  - {at: a, send: GET k, expect: v}
  - partition: [a, b]
  - start: b
  - {at: b, send: GET k, expect: v}
  - heal: all
forbid: all
