about: A primary's clock that steps back lets keys outlive their TTLs.
nodes:
  a: {}
steps:
  - {at: a, send: SET k v PX 1000, expect: OK}
  - clock: {a: -1m}
  - sleep: 1.2s
  - {at: a, send: GET k, expect: v}
anomalies: [late-read: k]
forbid: all
