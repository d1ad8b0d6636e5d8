about: A key's frequency falls by one for each lfu-decay-time, and its idle time grows with the clock.
needs: redis-7
nodes:
  a: {}
config: {maxmemory-policy: volatile-lfu, lfu-log-factor: 0, lfu-decay-time: 1}
steps:
  - {at: a, send: RESTORE k 0 "\x00\x01w\x09\x00\xff\xc2\xdf\xb0d\xef\xfb\x8b" FREQ 100, expect: OK}
  - {at: a, send: OBJECT IDLETIME k, expect: {error: ERR}}
  - clock: {a: +10m}
  - {at: a, send: OBJECT FREQ k, expect: {min: 89, max: 90}, within: 5s}
  - {at: a, send: CONFIG SET maxmemory-policy volatile-lru, expect: OK}
  - sleep: 1s
  - {at: a, send: SET k v, expect: OK}
  - clock: {a: +20m}
  - {at: a, send: OBJECT IDLETIME k, expect: {min: 599, max: 620}, within: 5s}
  - {at: a, send: EXPIRE k 1000, expect: 1}
  - {at: a, send: OBJECT IDLETIME k, expect: {max: 10}}
forbid: all
