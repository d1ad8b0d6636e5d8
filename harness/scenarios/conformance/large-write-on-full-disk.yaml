about: A write of megabytes that meets a full disk reaches the AOF whole and once, when there is room again.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", save: ""}
steps:
  - {at: a, send: SET k small, expect: OK}
  - disk: {a: full}
  - {at: a, send: [EVAL, "redis.call('append',KEYS[1],string.rep('1234567',160000))", 1, k], may_fail: true}
  - {at: a, info: aof_last_write_status, expect: err, within: 10s}
  - disk: {a: ok}
  - {at: a, info: aof_last_write_status, expect: ok, within: 10s}
  - stop: a
  - start: a
  - {at: a, send: STRLEN k, expect: 1120005}
forbid: all
