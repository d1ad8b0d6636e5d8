about: On a full disk a node refuses writes with MISCONF, goes on serving reads, and recovers once there is room.
nodes:
  a: {}
config: {appendonly: yes}
steps:
  - {at: a, send: SET before v, expect: OK}
  - disk: {a: full}
  - {at: a, send: SET unsure v, may_fail: true}
  - {at: a, send: SET refused v, expect: {error: MISCONF}}
  - {at: a, send: GET before, expect: v}
  - disk: {a: ok}
  - {at: a, send: SET after v, expect: OK, within: 5s}
  - kill: a
  - start: a
  - {at: a, send: MGET before refused after, expect: [v, null, v]}
forbid: all
