about: A timeout of millions of years makes WAIT and a blocking read wait, and does not wrap into the past.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - partition: [a, b]
  - {at: a, client: waiter, send: SET k v, expect: OK}
  - {at: a, client: waiter, send: WAIT 1 4611686018427387904, wait: false}
  # Kvrocks does not block in a command that is pipelined behind AUTH.
  - {at: a, client: reader, send: PING, expect: PONG}
  - {at: a, client: reader, send: 'XREAD BLOCK 4611686018427387904 STREAMS log $', wait: false}
  - sleep: 1s
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, client: reader, receive: [[log, [[1-1, [f, v]]]]]}
  - heal: all
  - {at: a, client: waiter, receive: 1}
forbid: all
