about: Loaded values follow the server's own limits for compact encodings.
needs: redis-7
nodes:
  a: {}
config: {hash-max-listpack-entries: 1, zset-max-listpack-entries: 1, set-max-intset-entries: 1}
steps:
  - stop: a
  - at: a
    write_file: dump.rdb
    contents:
      - {raw: REDIS0009}
      - {raw: '\x0d\x05large\x17\x17\x00\x00\x00\x13\x00\x00\x00\x04\x00\x00\x01f\x03\x01v\x03\x01g\x03\x01w\xff'}
      - {raw: '\x04\x05small\x01\x01f\x01v'}
      - {raw: '\x0c\x06scores\x17\x17\x00\x00\x00\x13\x00\x00\x00\x04\x00\x00\x01x\x03\x011\x03\x01y\x03\x012\xff'}
      - {raw: '\x0b\x07numbers\x0c\x02\x00\x00\x00\x02\x00\x00\x00\xfb\xff\x07\x00'}
      - {raw: '\xff\x00\x00\x00\x00\x00\x00\x00\x00'}
  - start: a
  - {at: a, send: OBJECT ENCODING large, expect: hashtable}
  - {at: a, send: OBJECT ENCODING small, expect: listpack}
  - {at: a, send: OBJECT ENCODING scores, expect: skiplist}
  - {at: a, send: OBJECT ENCODING numbers, expect: {not: intset}}
forbid: all
