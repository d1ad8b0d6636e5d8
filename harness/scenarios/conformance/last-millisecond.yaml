about: A key lives through the millisecond of its deadline, and no longer.
needs: simulator
nodes:
  a: {}
steps:
  - clock: {a: {offset: 0s, drift: -99.9%}}
  - {at: a, send: SET k v PX 2, expect: OK}
  - {at: a, send: PTTL k, expect: 0, within: 4s}
  - {at: a, send: GET k, expect: v}
  - {at: a, send: KEYS *, expect: [k]}
  - {at: a, send: PTTL k, expect: -2, within: 1500ms}
anomalies: [late-read]
