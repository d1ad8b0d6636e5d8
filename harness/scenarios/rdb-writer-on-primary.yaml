about: With snapshot-expired-keys skip a primary reaps what is due before it saves; with keep it writes it, as Redis does.
needs: lapse-server
nodes:
  a: {}
variants:
  skip: {snapshot-expired-keys: skip}
  keep: {snapshot-expired-keys: keep}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v EX 30, expect: OK}
  - clock: {a: +1m}
  - {at: a, send: SAVE, expect: OK}
  - {clock: {a: +0s}, say: "With the clock back, the file and the running primary must agree."}
  - {at: a, send: EXISTS k, expect: 0, only: skip}
  - {at: a, send: EXISTS k, expect: 1, only: keep}
  - kill: a
  - start: a
  - {at: a, send: EXISTS k, expect: 0, only: skip}
  - {at: a, send: EXISTS k, expect: 1, only: keep}
forbid: [lost-write]
