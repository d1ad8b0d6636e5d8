about: DEBUG LOADAOF and DEBUG RELOAD keep the writes that came just before them.
needs: redis-7
nodes:
  a: {}
config: {appendonly: "yes"}
steps:
  - {at: a, as: replica, tell: [SET one v EX 100, DEBUG LOADAOF, SET two v, DEBUG RELOAD, DBSIZE]}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: OK}
  - {at: a, as: replica, hear: 2}
  - {at: a, send: TTL one, expect: {min: 50, max: 100}}
