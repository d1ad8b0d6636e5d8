about: A deadline in the past deletes a key at once, and a command whose condition fails deletes nothing.
needs: redis-7
nodes:
  a: {}
config: {notify-keyspace-events: Egx}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: MSET one v two v three v four v kept v, expect: OK}
  - {at: a, send: EXPIRE one 0, expect: 1}
  - {at: a, send: PEXPIREAT two -5, expect: 1}
  - {at: a, send: GETEX three PXAT 1, expect: v}
  - {at: a, send: RESTORE four 1 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" ABSTTL REPLACE, expect: OK}
  - {at: a, send: RESTORE five 1 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" ABSTTL, expect: OK}
  - {at: a, send: RESTORE kept 1 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" ABSTTL, expect: {error: BUSYKEY}}
  - {at: a, send: SET kept w NX PXAT 1, expect: null}
  - {at: a, send: EXPIRE kept 0 XX, expect: 0}
  - {at: a, send: DBSIZE, expect: 1}
  - {at: a, send: GET kept, expect: v}
forbid: all
