about: A BITFIELD that overflows creates its key all the same, and the replica must get that key too.
nodes: {a: {}, b: {replicaof: a}}
steps:
  - {at: a, send: BITFIELD counters OVERFLOW FAIL INCRBY u8 0 -1, expect: [null]}
  - sync: [b]
forbid: all
