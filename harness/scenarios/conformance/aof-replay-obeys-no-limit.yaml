about: Replay expires nothing on the way, refuses nothing for want of memory or replicas, and logs nothing again.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", maxmemory: 1, min-replicas-to-write: 1}
steps:
  - stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    append: true
    contents:
      - SET counter 1 PXAT 1
      - INCR counter
      - PERSIST counter
      - SET extended v
      - PEXPIREAT extended 1
      - PEXPIREAT extended 4102444800000
      - SETEX relative 100 v
      - SET dead v PXAT 1
  - start: a
  - {at: a, send: MGET counter extended dead, expect: [2, v, null]}
  - {at: a, send: TTL relative, expect: {min: 50, max: 100}}
  - stop: a
  - start: a
  - {at: a, send: MGET counter extended dead, expect: [2, v, null]}
forbid: all
