about: CLIENT PAUSE ALL holds reads and PAUSE WRITE holds an EXEC with a write, and no pause takes after one that has ended.
needs: redis-7
nodes:
  a: {}
steps:
  - {at: a, as: replica, tell: PING}
  - {at: a, as: replica, hear: PONG}
  - {at: a, send: CLIENT PAUSE 2000 ALL, expect: OK}
  - {at: a, as: replica, tell: EXISTS k}
  - {at: a, as: replica, hear: null, within: 500ms}
  - {at: a, as: replica, hear: 0, within: 5s}
  - {at: a, as: replica, tell: [MULTI, SET k v]}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: QUEUED}
  - {at: a, send: CLIENT PAUSE 100000 WRITE, expect: OK}
  - {at: a, as: replica, tell: EXEC}
  - {at: a, as: replica, hear: null, within: 500ms}
  - {at: a, send: GET k, expect: null}
  - {at: a, send: CLIENT UNPAUSE, expect: OK}
  - {at: a, as: replica, hear: [OK]}
  - {at: a, send: CLIENT PAUSE 100 WRITE, expect: OK}
  - {at: a, as: replica, tell: SET k w}
  - {at: a, as: replica, hear: OK, within: 5s}
