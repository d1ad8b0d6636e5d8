about: An AOF loads with the commands that Redis 6 wrote, scripts among them.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - stop: a
  - at: a
    write_file: appendonlydir/appendonly.aof.1.incr.aof
    append: true
    contents:
      - SELECT 0
      - SET one v EX 100
      - EVAL "redis.call('set',KEYS[1],'v')" 1 scripted
      - XADD log MAXLEN = 1 LIMIT 100 1-1 f v
      - HMSET hash f v
      - EXEC
      - SET last v
  - start: a
  - {at: a, send: MGET one scripted last, expect: [v, v, v]}
  - {at: a, send: EXISTS log hash, expect: 2}
  - {at: a, info: rdb_changes_since_last_save, expect: {max: 100}}
forbid: all
