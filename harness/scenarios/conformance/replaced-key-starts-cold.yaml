about: A value that RESTORE, COPY or RENAME puts over a busy key does not inherit its frequency.
needs: redis-7
nodes:
  a: {}
config: {maxmemory-policy: allkeys-lfu}
steps:
  - {at: a, send: SET cold v, expect: OK}
  - {at: a, send: RESTORE hot 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE FREQ 100, expect: OK}
  - {at: a, send: RESTORE hot 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE, expect: OK}
  - {at: a, send: OBJECT FREQ hot, expect: {max: 10}}
  - {at: a, send: RESTORE hot 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE FREQ 100, expect: OK}
  - {at: a, send: COPY cold hot REPLACE, expect: 1}
  - {at: a, send: OBJECT FREQ hot, expect: {max: 10}}
  - {at: a, send: RESTORE hot 0 "\x00\x01v\x09\x00A\xfa\x9f\x7eM\xbe\xe9\x7f" REPLACE FREQ 100, expect: OK}
  - {at: a, send: RENAME cold hot, expect: OK}
  - {at: a, send: OBJECT FREQ hot, expect: {max: 10}}
forbid: all
