about: A primary that drops expired keys from its RDB takes a new ID, and streams their deletion to those that resume.
needs: redis-7
nodes:
  a: {}
config: {repl-diskless-sync-delay: 0}
steps:
  - stop: a
  - at: a
    write_file: dump.rdb
    contents:
      - {rdb: '\xfa\x0erepl-stream-db\x010\xfa\x07repl-id\x28aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\xfa\x0brepl-offset\x041000\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x00\x04dead\x01v'}
  - start: a
  - {at: a, info: master_replid2, expect: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  - {at: a, as: replica, tell: PSYNC aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 1001}
  - {at: a, as: replica, hear: CONTINUE}
  - {at: a, as: replica, hear: {any: [[DEL, dead], [UNLINK, dead]]}}
