about: While the AOF cannot be written, writes are refused and reads are not, and writing goes on by itself afterwards.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", appendfsync: everysec, save: ""}
steps:
  - {at: a, send: SET before v, expect: OK}
  - disk: {a: full}
  - {at: a, send: SET doubtful v, may_fail: true}
  - {at: a, info: aof_last_write_status, expect: err, within: 10s}
  - {at: a, send: SET refused v, expect: {error: MISCONF}}
  - {at: a, send: EXPIRE before 100, expect: {error: MISCONF}}
  - {at: a, send: GET before, expect: v}
  - {at: a, send: PUBLISH news hello, expect: 0}
  - disk: {a: ok}
  - {at: a, info: aof_last_write_status, expect: ok, within: 10s}
  - {at: a, send: SET after v, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: MGET before refused after, expect: [v, null, v]}
forbid: all
