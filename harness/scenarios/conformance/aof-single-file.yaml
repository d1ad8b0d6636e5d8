about: The single AOF of Redis 6 loads with its RDB preamble, and only a torn transaction at its end is cut off.
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - {at: a, remove_files: appendonly*}
  - at: a
    write_file: appendonly.aof
    contents:
      - {rdb: '\x00\x04base\x01v\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x00\x07revived\x01v'}
      - PERSIST revived
      - SET whole v
      - MULTI
      - SET torn v
  - start: a
  - {at: a, send: MGET base whole torn, expect: [v, v, null]}
  - {at: a, send: SET after v, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: MGET base whole torn after, expect: [v, v, null, v]}
forbid: all
