about: An AOF rewrite just past a deadline agrees with the primary about that key, even after the clock steps back.
needs: lapse-server
nodes:
  a: {}
config: {appendonly: yes}
variants:
  skip: {snapshot-expired-keys: skip}
  keep: {snapshot-expired-keys: keep}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v EX 30, expect: OK}
  - clock: {a: +1m}
  - {at: a, send: BGREWRITEAOF}
  - {at: a, info: aof_rewrite_in_progress, expect: 0, within: 10s}
  - clock: {a: +0s}
  - {at: a, send: APPEND k +, expect: 1, only: skip}
  - {at: a, send: APPEND k +, expect: 2, only: keep}
  - kill: a
  - start: a
  - {at: a, send: GET k, expect: +, only: skip}
  - {at: a, send: GET k, expect: v+, only: keep}
forbid: [lost-write]
