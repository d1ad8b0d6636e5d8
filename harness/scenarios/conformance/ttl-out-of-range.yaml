about: A TTL that is no number, or that overflows, is refused and changes nothing.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v PXAT 4102444800000, expect: OK}
  - {at: a, send: EXPIRE k 9223372036854775807, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 9223372036854775, expect: {error: ERR}}
  - {at: a, send: EXPIRE k -9223372036854775807, expect: {error: ERR}}
  - {at: a, send: EXPIREAT k 9223372036854776, expect: {error: ERR}}
  - {at: a, send: PEXPIRE k 9223372036854775807, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 1.5, expect: {error: ERR}}
  - {at: a, send: EXPIRE k "", expect: {error: ERR}}
  - {at: a, send: EXPIRE missing soon, expect: {error: ERR}}
  - {at: a, send: SET k w EX 9223372036854775, expect: {error: ERR}}
  - {at: a, send: SET k w PX 9223372036854775807, expect: {error: ERR}}
  - {at: a, send: GETEX k EX 9223372036854775, expect: {error: ERR}}
  - {at: a, send: SETEX k 9223372036854775807 w, expect: {error: ERR}}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: PEXPIRETIME k, expect: 4102444800000}
  - {at: a, send: PEXPIREAT k 9223372036854770000, expect: 1}
  - {at: a, send: PEXPIRETIME k, expect: 9223372036854770000}
  - {at: a, send: EXPIRETIME k, expect: 9223372036854770}
  - {at: a, send: EXPIRE k 5000000000, expect: 1}
  - {at: a, send: TTL k, expect: {min: 4999999900, max: 5000000000}}
forbid: all
