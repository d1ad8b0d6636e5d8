about: For sparse dead keys, active-expire-effort keeps gaining well past 3, and the server never raises it by itself.
nodes:
  a: {}
config: {expire-engine: sampling}
variants:
  effort-1: {active-expire-effort: 1}
  effort-3: {active-expire-effort: 3}
  effort-10: {active-expire-effort: 10}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 28500, prefix: "long:", ttl: 1d, fixed: true}
  - fill: {at: a, keys: 1500, prefix: "short:", ttl: 1h, fixed: true}
  - clock: {a: +2h}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - sleep: 3s
  - {at: a, info: expired_keys, expect: {max: 200}, only: [effort-1, effort-3]}
  - {at: a, info: expired_keys, expect: {min: 250}, only: effort-10}
  - {at: a, send: CONFIG GET active-expire-effort, expect: [active-expire-effort, 1], only: effort-1}
forbid: all
