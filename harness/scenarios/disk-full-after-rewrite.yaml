about: A write that a full disk cuts short must leave the AOF loadable, also when that AOF was begun by a rewrite.
nodes:
  a: {}
config: {appendonly: yes}
steps:
  - {at: a, send: BGREWRITEAOF}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 5s}
  - disk: {a: full}
  - {at: a, send: SET unsure v, may_fail: true}
  - disk: {a: ok}
  - {at: a, send: SET after v, expect: OK, within: 5s}
  - stop: a
  - start: a
  - {at: a, send: GET after, expect: v}
forbid: all
