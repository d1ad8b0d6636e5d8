about: A clean stop saves if there are save points or SHUTDOWN SAVE asks for it, and not otherwise.
needs: rdb
nodes:
  a: {}
config: {save: ""}
steps:
  - {at: a, send: SET k 1, expect: OK}
  - stop: a
  - {at: a, list_files: '*', expect: []}
  - start: a
  - {at: a, send: SET k 2, expect: OK}
  - {at: a, send: SHUTDOWN SAVE}
  - start: a
  - {at: a, send: GET k, expect: 2}
  - {at: a, send: CONFIG SET save "3600 100", expect: OK}
  - {at: a, send: SET k 3, expect: OK}
  - {at: a, send: SHUTDOWN}
  - start: a
  - {at: a, send: GET k, expect: 3}
  - {at: a, send: CONFIG SET save "3600 100", expect: OK}
  - {at: a, send: SET k 4, expect: OK}
  - {at: a, send: SHUTDOWN NOSAVE}
  - start: a
  - {at: a, send: GET k, expect: 3}
  - {at: a, list_files: '*', expect: [dump.rdb]}
anomalies: [lost-write]
