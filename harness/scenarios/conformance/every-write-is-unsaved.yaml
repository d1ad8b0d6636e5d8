about: A flush, a swap and each change to a consumer group count as unsaved, so that a save point keeps them.
needs: redis-7
nodes:
  a: {}
config: {save: ""}
steps:
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: XGROUP CREATE log team 0, expect: OK}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: XGROUP CREATECONSUMER log team ann, expect: 1}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: XREADGROUP GROUP team ann STREAMS log >}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: XCLAIM log team ann 0 1-1 JUSTID, expect: [1-1]}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: XACK log team 1-1, expect: 1}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: XGROUP CREATECONSUMER log team bob, expect: 1}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: XTRIM log MAXLEN 0, expect: 1}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: SWAPDB 0 1, expect: OK}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
  - {at: a, send: SELECT 1, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: FLUSHDB, expect: OK}
  - {at: a, info: rdb_changes_since_last_save, expect: {min: 1}}
forbid: all
