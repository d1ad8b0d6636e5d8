about: While a rewrite runs, another and a plain BGSAVE are refused, and one that is scheduled says so and waits.
needs: redis-7
nodes:
  a: {}
config: {save: ""}
steps:
  - disk: {a: slow}
  - {at: a, send: BGREWRITEAOF, expect: {contains: started}}
  - {at: a, info: aof_rewrite_in_progress, expect: 1}
  - {at: a, send: BGREWRITEAOF, expect: {error: ERR}}
  - {at: a, send: BGSAVE, expect: {error: ERR}}
  - {at: a, send: BGSAVE SCHEDULE, expect: {contains: scheduled}}
  - {at: a, list_files: dump.rdb, expect: [dump.rdb], within: 10s}
  - {at: a, info: rdb_bgsave_in_progress, expect: 0, within: 10s}
  - {at: a, send: BGSAVE, expect: {contains: started}}
  - {at: a, send: BGREWRITEAOF, expect: {contains: scheduled}}
  - {at: a, info: aof_rewrite_scheduled, expect: 1}
  - {at: a, info: aof_rewrite_in_progress, expect: 0}
  - {at: a, info: aof_rewrites, expect: 2, within: 10s}
forbid: all
