about: A full sync just past a deadline leaves both nodes with the same keys, even after the clock steps back.
nodes:
  a: {}
  b: {}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: SET k v EX 30, expect: OK}
  - clock: {a: +40s}
  - follow: {b: a}
  - sync: [b]
  - clock: {a: +0s}
  - {at: a, send: APPEND k +, say: "Whether k survived is the server's choice. The divergence check compares the two."}
  - sync: [b]
  - {at: b, send: EXISTS k, expect: 1}
forbid: [divergence, lost-write, stuck]
