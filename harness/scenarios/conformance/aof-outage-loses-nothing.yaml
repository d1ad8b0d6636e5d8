about: A key that expires while the AOF cannot be written is deleted in it afterwards, so its old value stays gone.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", appendfsync: everysec, save: ""}
steps:
  - {at: a, send: SET count 7 EX 15, expect: OK}
  - disk: {a: full}
  - {at: a, send: SET doubtful v, may_fail: true}
  - {at: a, info: aof_last_write_status, expect: err, within: 10s}
  - {at: a, send: GET count, expect: null, within: 20s}
  - disk: {a: ok}
  - {at: a, info: aof_last_write_status, expect: ok, within: 10s}
  - {at: a, send: INCR count, expect: 1}
  - stop: a
  - start: a
  - {at: a, send: GET count, expect: 1}
forbid: all
