about: An RDB loads as Redis 7 writes it, with plain list nodes, deleted stream entries and empty keys.
needs: redis-7
nodes:
  a: {}
steps:
  - stop: a
  - at: a
    write_file: dump.rdb
    contents:
      - {raw: REDIS0010}
      - {raw: '\x12\x04list\x02\x02\x0d\x0d\x00\x00\x00\x02\x00\x81x\x02\xdf\xfb\x02\xff\x01\x05plain'}
      - {raw: '\x02\x05empty\x00'}
      - {raw: '\x13\x03log\x01\x10\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01'}
      - {raw: '..\x00\x00\x00\x0f\x00\x01\x01\x01\x01\x01\x01\x81f\x02\x00\x01\x03\x01\x00\x01\x00\x01\x84gone\x05\x04\x01\x02\x01\x01\x01\x00\x01\x84kept\x05\x04\x01\xff'}
      - {raw: '\x01\x02\x01\x02\x01\x01\x01\x02\x00'}
      - {raw: '\xff\x00\x00\x00\x00\x00\x00\x00\x00'}
  - start: a
  - {at: a, send: LRANGE list 0 -1, expect: [x, -5, plain]}
  - {at: a, send: XRANGE log - +, expect: [[2-1, [f, kept]]]}
  - {at: a, send: XLEN log, expect: 1}
  - {at: a, send: DBSIZE, expect: 2}
forbid: all
