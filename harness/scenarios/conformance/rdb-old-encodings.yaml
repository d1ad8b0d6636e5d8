about: An RDB of an old version loads, with the encodings that later versions gave up.
needs: rdb
nodes:
  a: {}
steps:
  - stop: a
  - at: a
    write_file: dump.rdb
    contents:
      - {raw: REDIS0004}
      - {raw: '\x01\x04list\x02\x01x\x01y'}
      - {raw: '\x03\x06scores\x03\x01x\xff\x01y\x031.5\x01z\xfe'}
      - {raw: '\x09\x06zipmap\x0e\x02\x01f\x01\x02v..\x01g\x01\x00w\xff'}
      - {raw: '\x0a\x07ziplist\x11\x11\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01x\x03\x01y\xff'}
      - {raw: '\x0b\x06intset\x0c\x02\x00\x00\x00\x02\x00\x00\x00\xfb\xff\x07\x00'}
      - {raw: '\x0c\x09zipscores\x13\x13\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01x\x03\x032.5\xff'}
      - {raw: '\x0d\x07ziphash\x11\x11\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01f\x03\x01v\xff'}
      - {raw: '\xff'}
  - start: a
  - {at: a, send: LRANGE list 0 -1, expect: [x, y]}
  - {at: a, send: ZRANGE scores 0 -1 WITHSCORES, expect: [x, -inf, y, 1.5, z, inf]}
  - {at: a, send: HMGET zipmap f g, expect: [v, w]}
  - {at: a, send: LRANGE ziplist 0 -1, expect: [x, y]}
  - {at: a, send: SMISMEMBER intset -5 7, expect: [1, 1]}
  - {at: a, send: ZSCORE zipscores x, expect: 2.5}
  - {at: a, send: HGET ziphash f, expect: v}
forbid: all
