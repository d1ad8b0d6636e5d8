about: An hz outside 1 to 500 counts as the nearest of those, and keys are still reaped.
nodes:
  a: {}
config: {expire-engine: sampling, hz: 0}
steps:
  - {at: a, send: SET k v PX 50, expect: OK}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - {at: a, info: hz, expect: 1}
  - {at: a, send: CONFIG SET hz 2147483647, expect: OK}
  - {at: a, send: SET k v PX 50, expect: OK}
  - {at: a, send: DBSIZE, expect: 0, within: 10s}
  - {at: a, info: hz, expect: 500}
forbid: all
