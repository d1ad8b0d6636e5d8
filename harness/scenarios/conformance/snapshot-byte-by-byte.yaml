about: A replica loads values of every type from a snapshot that comes one byte at a time.
needs: redis-7
nodes:
  a: {}
  b: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - {at: a, send: SET packed aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa EXAT 4102444800, expect: OK}
  - {at: a, send: RPUSH list x 70000, expect: 2}
  - {at: a, send: SADD set 300, expect: 1}
  - {at: a, send: ZADD scores 1.5 x, expect: 1}
  - {at: a, send: HSET hash f v, expect: 1}
  - {at: a, send: XADD log 4102444800000-300 f v}
  - {at: a, send: XADD log 4102444800000-301 f w}
  - {at: a, send: XGROUP CREATE log team 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP team ann STREAMS log >}
  - {at: a, send: XDEL log 4102444800000-300, expect: 1}
  - link: {from: a, to: b, rate: 100}
  - follow: {b: a}
  - {at: b, info: master_link_status, expect: up, within: 30s}
  - heal: all
  - {at: b, send: XPENDING log team, expect: [2, 4102444800000-300, 4102444800000-301, [[ann, 2]]]}
  - {at: b, send: EXPIRETIME packed, expect: 4102444800}
  - {at: a, info: sync_full, expect: 1}
forbid: all
