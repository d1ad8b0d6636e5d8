about: However many dead keys pile up, the server changes neither hz nor active-expire-effort by itself.
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 500000, ttl: 1h}
  - clock: {a: +2h}
  - {at: a, info: expired_keys, expect: {min: 1}, within: 5s}
  - {at: a, send: CONFIG GET active-expire-effort, expect: [active-expire-effort, 1]}
  - {at: a, info: hz, expect: 10}
forbid: all
