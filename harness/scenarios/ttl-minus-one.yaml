about: TTL answers -1 for a key that never expires, and -2 for one that is missing or has expired.
nodes:
  a: {}
steps:
  - {at: a, send: SET lasting v, expect: OK}
  - {at: a, send: SET brief v PX 100, expect: OK}
  - sleep: 200ms
  - {at: a, send: TTL lasting, expect: -1}
  - {at: a, send: TTL brief, expect: -2}
  - {at: a, send: TTL never-set, expect: -2}
forbid: all
