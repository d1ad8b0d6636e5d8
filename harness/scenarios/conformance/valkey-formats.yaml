about: lapse-server loads an AOF and a payload that Valkey wrote, and sends a Valkey replica field TTLs in Valkey's own format.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: "yes", repl-diskless-sync-delay: 0}
steps:
  - stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.base.rdb
    contents: {raw: 'VALKEY080\x16\x01h\x01\x01f\x01v\x00\xd8\xc3\x2c\xbb\x03\x00\x00\xff\x00\x00\x00\x00\x00\x00\x00\x00'}
  - start: a
  - {at: a, send: HPEXPIRETIME h FIELDS 1 f, expect: [4102444800000]}
  - {at: a, as: replica, tell: REPLCONF version 9.0.0}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, client: redis, tell: PING}
  - {at: a, as: replica, client: redis, hear: PONG}
  - {at: a, send: CONFIG SET repl-diskless-sync-delay 1, expect: OK}
  - {at: a, as: replica, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, client: redis, tell: 'PSYNC ? -1'}
  - {at: a, as: replica, hear: [SNAPSHOT, length, {contains: VALKEY080}], skip: true}
  - {at: a, as: replica, client: redis, hear: [SNAPSHOT, length, {contains: REDIS0012}], skip: true}
  - {at: a, send: 'RESTORE restored 0 "\x16\x01\x01\x66\x01\x76\x00\xd8\xc3\x2c\xbb\x03\x00\x00\x50\x00\x56\x7f\x9c\x2f\x2a\x89\xe8\xb2"', expect: OK}
  - {at: a, send: HPEXPIRETIME restored FIELDS 1 f, expect: [4102444800000]}
