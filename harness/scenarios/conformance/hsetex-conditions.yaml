about: HSETEX and HGETEX refuse options that contradict each other, and a condition that fails spares the field from a past deadline.
needs: hsetex
nodes:
  a: {}
config: {notify-keyspace-events: Kh}
steps:
  - {at: a, send: HSETEX h EXAT 4102444800 FIELDS 1 f v, expect: 1}
  - {at: a, send: HSETEX h FNX EXAT 1 FIELDS 1 f w, expect: 0}
  - {at: a, send: HSETEX h FXX EXAT 1 FIELDS 2 f w g w, expect: 0}
  - {at: a, send: HSETEX h FNX FXX FIELDS 1 f w, expect: {error: ERR}}
  - {at: a, send: HSETEX h KEEPTTL EX 1 FIELDS 1 f w, expect: {error: ERR}}
  - {at: a, send: HSETEX h EX 1 KEEPTTL FIELDS 1 f w, expect: {error: ERR}}
  - {at: a, send: HSETEX h PERSIST FIELDS 1 f w, expect: {error: ERR}}
  - {at: a, send: HSETEX h EX -1 FIELDS 1 f w, expect: {error: ERR}}
  - {at: a, send: HGETEX h PERSIST EX 1 FIELDS 1 f, expect: {error: ERR}}
  - {at: a, send: HGETEX h KEEPTTL FIELDS 1 f, expect: {error: ERR}}
  - {at: a, send: HGETEX h EX -1 FIELDS 1 f, expect: {error: ERR}}
  - {at: a, send: HGET h f, expect: v}
  - {at: a, send: HEXPIRETIME h FIELDS 1 f, expect: [4102444800]}
  - {at: a, client: listener, send: 'SUBSCRIBE __keyspace@0__:h'}
  - {at: a, send: HSETEX h FIELDS 1 g v, expect: 1}
  - {at: a, send: HDEL h g, expect: 1}
  - {at: a, client: listener, receive: [message, "__keyspace@0__:h", hset]}
  - {at: a, client: listener, receive: [message, "__keyspace@0__:h", hdel]}
forbid: all
