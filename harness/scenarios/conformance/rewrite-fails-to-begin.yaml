about: A rewrite that a full disk stops at its start leaves an AOF that loads, also if the next one never ends.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes", save: ""}
steps:
  - {at: a, send: SET before v, expect: OK}
  - disk: {a: full}
  - {at: a, send: BGREWRITEAOF, may_fail: true}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - disk: {a: snapshots_fail}
  - {at: a, send: BGREWRITEAOF, may_fail: true}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - disk: {a: ok}
  - {at: a, send: SET after v, expect: OK}
  - stop: a
  - start: a
  - {at: a, send: MGET before after, expect: [v, v]}
forbid: all
