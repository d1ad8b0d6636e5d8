about: RESTORE gives a key the idle time or frequency that it is told, and refuses both at once, a bad one, or a payload that is too short.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, send: RESTORE k 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" IDLETIME 1000 FREQ 5, expect: {error: ERR}}
  - {at: a, send: RESTORE k 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" IDLETIME -1, expect: {error: ERR}}
  - {at: a, send: RESTORE k 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" FREQ 256, expect: {error: ERR}}
  - {at: a, send: RESTORE k soon "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f", expect: {error: ERR}}
  - {at: a, send: RESTORE k 0 "", expect: {error: ERR}}
  - {at: a, send: RESTORE idle 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" IDLETIME 1000, expect: OK}
  - {at: a, send: OBJECT IDLETIME idle, expect: {min: 1000, max: 1030}}
  - {at: a, send: RESTORE idle 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE FREQ 0, expect: OK}
  - {at: a, send: OBJECT IDLETIME idle, expect: {max: 30}}
  - {at: a, send: RESTORE idle 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE IDLETIME 0, expect: OK}
  - {at: a, send: APPEND idle w, expect: 2}
  - {at: a, send: CONFIG SET maxmemory-policy allkeys-lfu lfu-decay-time 0, expect: OK}
  - {at: a, send: RESTORE busy 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" FREQ 100, expect: OK}
  - {at: a, send: OBJECT FREQ busy, expect: 100}
  - {at: a, send: SETRANGE busy 300 w, expect: 301}
  - {at: a, send: OBJECT FREQ busy, expect: {min: 100, max: 102}}
  - {at: a, send: RESTORE plain 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f", expect: OK}
  - {at: a, send: OBJECT FREQ plain, expect: 5}
  - {at: a, send: RESTORE plain 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE IDLETIME 1000, expect: OK}
  - {at: a, send: OBJECT FREQ plain, expect: 5}
  - {at: a, send: RESTORE plain 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE FREQ 0, expect: OK}
  - {at: a, send: OBJECT FREQ plain, expect: 0}
  - {at: a, send: RESTORE plain 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE FREQ 255, expect: OK}
  - {at: a, send: OBJECT FREQ plain, expect: 255}
  - {at: a, send: DBSIZE, expect: 3}
forbid: all
