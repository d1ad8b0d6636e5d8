about: With no replica, the AOF still gets each write that is logged as its result.
nodes:
  a: {}
config: {appendonly: "yes", appendfsync: always, save: ""}
steps:
  - {at: a, send: ZADD scores 1.5 x, expect: 1}
  - {at: a, send: ZUNIONSTORE union 1 scores, expect: 1}
  - {at: a, send: SADD set x y, expect: 2}
  - {at: a, send: SPOP set 2}
  - {at: a, send: SET lock v EXAT 4102444800, expect: OK}
  - {at: a, send: INCRBYFLOAT number 1.5, expect: 1.5}
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XGROUP CREATE log team 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP team ann STREAMS log >}
  - kill: a
  - start: a
  - {at: a, send: ZSCORE union x, expect: 1.5}
  - {at: a, send: EXISTS set, expect: 0}
  - {at: a, send: TTL lock, expect: {min: 1000}}
  - {at: a, send: GET number, expect: 1.5}
  - {at: a, send: XPENDING log team, expect: [1, 1-1, 1-1, [[ann, 1]]]}
forbid: all
