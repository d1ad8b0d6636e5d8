about: A replica does not resume from an RDB that does not say which database the stream had selected.
needs: redis-7
nodes:
  b: {}
steps:
  - {at: b, as: primary, hear: {contains: PSYNC}, skip: true}
  - stop: b
  - at: b
    write_file: dump.rdb
    contents:
      - {rdb: '\xfa\x0erepl-stream-db\x02-1\xfa\x07repl-id\x28aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\xfa\x0brepl-offset\x041000\x00\x01k\x01v'}
  - start: b
  - {at: b, send: GET k, expect: v}
  - {at: b, as: primary, hear: [PSYNC, "?", -1], skip: true}
