about: A huge hash stalls the server when it expires, unless lazyfree-lazy-expire is on, and SLOWLOG blames the read that met it.
needs: timings
nodes:
  a: {}
config: {slowlog-log-slower-than: 100, latency-monitor-threshold: 1}
variants:
  blocking: {lazyfree-lazy-expire: no}
  lazy: {lazyfree-lazy-expire: yes}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 1, fields: 2000000, prefix: "big:", ttl: 1h}
  - clock: {a: +2h}
  - {at: a, send: SLOWLOG RESET, expect: OK}
  - {at: a, send: EXISTS big:0, expect: 0}
  - {at: a, send: SLOWLOG LEN, expect: {min: 1}, only: blocking}
  - {at: a, info: lazyfreed_objects, expect: 0, only: blocking}
  - {at: a, info: lazyfreed_objects, expect: 1, within: 30s, only: lazy}
forbid: all
