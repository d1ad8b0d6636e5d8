about: SET, SETEX and GETEX refuse a TTL that is not positive, and options that contradict each other.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v PXAT 4102444800000, expect: OK}
  - {at: a, send: SET k w EX 0, expect: {error: ERR}}
  - {at: a, send: SET k w PX -1, expect: {error: ERR}}
  - {at: a, send: SET k w EXAT 0, expect: {error: ERR}}
  - {at: a, send: SET k w PXAT 0, expect: {error: ERR}}
  - {at: a, send: SET k w NX EX 0, expect: {error: ERR}}
  - {at: a, send: SETEX k 0 w, expect: {error: ERR}}
  - {at: a, send: PSETEX k 0 w, expect: {error: ERR}}
  - {at: a, send: GETEX k EX 0, expect: {error: ERR}}
  - {at: a, send: GETEX k PXAT -1, expect: {error: ERR}}
  - {at: a, send: SET k w EX 10 PX 10, expect: {error: ERR}}
  - {at: a, send: SET k w EX 10 KEEPTTL, expect: {error: ERR}}
  - {at: a, send: SET k w KEEPTTL EX 10, expect: {error: ERR}}
  - {at: a, send: SET k w EX, expect: {error: ERR}}
  - {at: a, send: SET k w PERSIST, expect: {error: ERR}}
  - {at: a, send: GETEX k EX 10 PERSIST, expect: {error: ERR}}
  - {at: a, send: GETEX k PERSIST EX 10, expect: {error: ERR}}
  - {at: a, send: GETEX k KEEPTTL, expect: {error: ERR}}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: PEXPIRETIME k, expect: 4102444800000}
forbid: all
