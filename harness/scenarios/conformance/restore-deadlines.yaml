about: RESTORE takes 0 for no TTL, and refuses a negative TTL or a damaged payload without harm to the key.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: RESTORE k 4102444800000 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" ABSTTL, expect: OK}
  - {at: a, send: RESTORE k -1 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" REPLACE, expect: {error: ERR}}
  - {at: a, send: RESTORE k 0 "\x00\x01x\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" REPLACE, expect: {error: ERR}}
  - {at: a, send: RESTORE k 0 "\x00\x01w\xe7\x03N\xb5M\x0a\xcc\xafc3" REPLACE, expect: {error: ERR}}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: PEXPIRETIME k, expect: 4102444800000}
  - {at: a, send: RESTORE k 0 "\x00\x01w\x06\x00\xb9\xdd\xe6\xfc\xc5\x3c\xa4\xa9" ABSTTL REPLACE, expect: OK}
  - {at: a, send: TTL k, expect: -1}
forbid: all
