about: Asking for a key's TTL, type or existence does not count as a use of it, while reading it does.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: RESTORE k 0 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" IDLETIME 1000, expect: OK}
  - {at: a, send: TTL k, expect: -1}
  - {at: a, send: PEXPIRETIME k, expect: -1}
  - {at: a, send: TYPE k, expect: string}
  - {at: a, send: EXISTS k, expect: 1}
  - {at: a, send: SCAN 0, expect: [0, [k]]}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: OBJECT IDLETIME k, expect: {min: 999, max: 1100}}
  - {at: a, send: TOUCH k, expect: 1}
  - {at: a, send: OBJECT IDLETIME k, expect: {max: 100}}
  - {at: a, send: CONFIG SET maxmemory-policy allkeys-lfu lfu-log-factor 0 lfu-decay-time 0, expect: OK}
  - {at: a, send: RESTORE k 0 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" REPLACE FREQ 20, expect: OK}
  - {at: a, send: PTTL k, expect: -1}
  - {at: a, send: OBJECT FREQ k, expect: 20}
  - {at: a, send: GET k, expect: w}
  - {at: a, send: OBJECT FREQ k, expect: 21}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: OBJECT FREQ k, expect: {min: 21}}
forbid: all
