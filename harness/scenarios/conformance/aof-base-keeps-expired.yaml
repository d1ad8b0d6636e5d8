about: An expired key in the AOF's base is loaded, as an increment may extend it, and is reaped only afterwards.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", notify-keyspace-events: Ex}
steps:
  - stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.base.rdb
    contents:
      - {rdb: '\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x00\x08extended\x01v\xfc\x01\x00\x00\x00\x00\x00\x00\x00\x00\x04dead\x01v'}
  - {at: a, write_file: appendonlydir/appendonly.aof.1.incr.aof, contents: PEXPIREAT extended 4102444800000}
  - start: a
  - {at: a, send: GET extended, expect: v}
  - {at: a, send: DBSIZE, expect: 1, within: 10s}
  - {at: a, read_files: '*/*.incr.aof', expect: {contains: dead}, within: 10s}
forbid: all
