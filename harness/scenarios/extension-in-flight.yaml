about: A lagging replica hides a key at its old deadline, and shows it again when the extension arrives.
nodes:
  a: {}
  b: {replicaof: a}
steps:
  - {at: a, send: SET session v PX 1500, expect: OK}
  - sync: [b]
  - partition: [a, b]
  - {at: a, send: EXPIRE session 600, expect: 1}
  - {at: b, send: GET session, expect: null, within: 5s}
  - heal: all
  - sync: [b]
  - {at: b, send: GET session, expect: v}
anomalies: [early-expiry: session, resurrection: session]
forbid: [late-read, lost-write, divergence]
