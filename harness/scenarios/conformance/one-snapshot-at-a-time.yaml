about: A second save is refused while one runs, and a rewrite or a scheduled save waits its turn.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, as: replica, tell: [BGSAVE, BGSAVE, SAVE, BGREWRITEAOF]}
  - {at: a, as: replica, hear: {contains: started}}
  - {at: a, as: replica, hear: {error: ERR}}
  - {at: a, as: replica, hear: {error: ERR}}
  - {at: a, as: replica, hear: {contains: scheduled}}
  - {at: a, info: aof_rewrites, expect: 1, within: 10s}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - {at: a, as: replica, tell: [BGREWRITEAOF, BGSAVE SCHEDULE]}
  - {at: a, as: replica, hear: {contains: started}}
  - {at: a, as: replica, hear: {contains: Background saving}}
  - {at: a, info: rdb_saves, expect: 2, within: 10s}
  - {at: a, info: aof_rewrites, expect: 2, within: 10s}
