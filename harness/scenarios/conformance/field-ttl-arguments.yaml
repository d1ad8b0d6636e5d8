about: A field's TTL may be zero, which deletes it, but not negative or out of range.
needs: hsetex
nodes:
  a: {}
steps:
  - {at: a, send: HSET h a 1 b 2 c 3 d 4 kept 5, expect: 5}
  - {at: a, send: HEXPIRE h 0 FIELDS 1 a, expect: [2]}
  - {at: a, send: HPEXPIREAT h 1 FIELDS 1 b, expect: [2]}
  - {at: a, send: HGETEX h EX 0 FIELDS 1 c, expect: [3]}
  - {at: a, send: HSETEX h PXAT 1 FIELDS 1 d 9, expect: 1}
  - {at: a, send: HEXPIRE h -1 FIELDS 1 kept, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 9223372036854775807 FIELDS 1 kept, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 100 FIELDS 2 kept, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 100 FIELDS 0 kept, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 100 GT LT FIELDS 1 kept, expect: {error: ERR}}
  - {at: a, send: HSETEX h EX 100 KEEPTTL FIELDS 1 kept 9, expect: {error: ERR}}
  - {at: a, send: HGETEX h EX 100 PERSIST FIELDS 1 kept, expect: {error: ERR}}
  - {at: a, send: HGETALL h, expect: [kept, 5]}
  - {at: a, send: HTTL h FIELDS 2 kept a, expect: [-1, -2]}
  - {at: a, send: HEXPIRE missing 100 FIELDS 2 a b, expect: [-2, -2]}
  - {at: a, send: HEXPIRE h 0 FIELDS 1 kept, expect: [2]}
  - {at: a, send: DBSIZE, expect: 0}
forbid: all
