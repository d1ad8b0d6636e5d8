about: EXPIRE obeys NX, XX, GT and LT, alone and in pairs, and counts no TTL as the longest.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: PEXPIREAT k 4102444800000 XX, expect: 0}
  - {at: a, send: PEXPIREAT k 4102444800000 GT, expect: 0}
  - {at: a, send: PEXPIREAT k 4102444800000 XX LT, expect: 0}
  - {at: a, send: PEXPIREAT k 4102444800000 lt, expect: 1}
  - {at: a, send: PEXPIREAT k 4102444800000 GT, expect: 0}
  - {at: a, send: PEXPIREAT k 4102444800000 LT, expect: 0}
  - {at: a, send: EXPIRE k 100 NX, expect: 0}
  - {at: a, send: EXPIRE k -1 GT, expect: 0}
  - {at: a, send: EXPIRE k 100 XX LT, expect: 1}
  - {at: a, send: EXPIRE k 200 GT XX, expect: 1}
  - {at: a, send: EXPIRE k 300 NX XX, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 300 NX GT, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 300 LT NX, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 300 GT LT, expect: {error: ERR}}
  - {at: a, send: EXPIRE k 300 SOON, expect: {error: ERR}}
  - {at: a, send: TTL k, expect: {min: 150, max: 200}}
  - {at: a, send: EXPIRE missing 100 LT, expect: 0}
  - {at: a, send: EXPIRE missing 100 GT LT, expect: {error: ERR}}
forbid: all
