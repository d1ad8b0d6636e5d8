about: A primary loads deadlines in seconds and in milliseconds, and drops expired keys without counting them as reaped.
needs: redis-7
nodes:
  a: {}
steps:
  - stop: a
  - at: a
    write_file: dump.rdb
    contents:
      - {raw: REDIS0009}
      - {raw: '\xfd\x00u\x2b\x7d\x00\x07seconds\x01v'}
      - {raw: '\xfc\x00\xd8\xc3\x2c\xbb\x03\x00\x00\x00\x06millis\x01v'}
      - {raw: '\x00\x07lasting\x01v'}
      - {raw: '\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x00\x04dead\x01v'}
      - {raw: '\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x01\x09dead-list\x01\x01v'}
      - {raw: '\x00\x05after\x01v'}
      - {raw: '\xff\x00\x00\x00\x00\x00\x00\x00\x00'}
  - start: a
  - {at: a, send: DBSIZE, expect: 4}
  - {at: a, send: EXPIRETIME seconds, expect: 2100000000}
  - {at: a, send: PEXPIRETIME millis, expect: 4102444800000}
  - {at: a, send: TTL lasting, expect: -1}
  - {at: a, send: TTL after, expect: -1}
  - {at: a, info: rdb_last_load_keys_loaded, expect: 4}
  - {at: a, info: rdb_last_load_keys_expired, expect: 2}
  - {at: a, info: expired_keys, expect: 0}
  - {at: a, info: rdb_changes_since_last_save, expect: 0}
forbid: all
