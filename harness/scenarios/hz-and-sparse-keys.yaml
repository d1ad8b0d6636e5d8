about: For sparse dead keys, hz 100 reaps about ten times as fast as hz 10.
nodes:
  a: {}
config: {expire-engine: sampling}
variants:
  hz-10: {hz: 10}
  hz-100: {hz: 100}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 28500, prefix: "long:", ttl: 1d, fixed: true}
  - fill: {at: a, keys: 1500, prefix: "short:", ttl: 1h, fixed: true}
  - clock: {a: +2h}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - sleep: 3s
  - {at: a, info: expired_keys, expect: {min: 5, max: 120}, only: hz-10}
  - {at: a, info: expired_keys, expect: {min: 150}, only: hz-100}
forbid: all
