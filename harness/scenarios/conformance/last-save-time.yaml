about: LASTSAVE and rdb_last_save_time move with each save that succeeds, and with no other.
needs: redis-7
nodes:
  a: {}
config: {save: 3600 1}
date: "2030-01-01T00:00:00Z"
steps:
  - {at: a, send: LASTSAVE, expect: {min: 1893456000, max: 1893456030}}
  - sleep: 1m
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: LASTSAVE, expect: {min: 1893456060, max: 1893456090}}
  - sleep: 1m
  - disk: {a: full}
  - {at: a, send: SAVE, expect: {error: ERR}}
  - {at: a, info: rdb_last_save_time, expect: {min: 1893456060, max: 1893456090}}
  - disk: {a: ok}
  - {at: a, send: BGSAVE}
  - {at: a, info: rdb_last_save_time, expect: {min: 1893456120, max: 1893456150}, within: 10s}
forbid: all
