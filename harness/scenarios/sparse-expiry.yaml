about: When few keys are due among many, sampling leaves them for minutes, and the exact engine reaps them at once.
needs: lapse-server
nodes:
  a: {}
variants:
  exact: {}
  sampling: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 1900000, prefix: "long:", ttl: 1d}
  - fill: {at: a, keys: 100000, prefix: "short:", ttl: 1h}
  - clock: {a: +2h}
  - sleep: 3s
  - {at: a, info: expired_held_keys, expect: 0, only: exact}
  - {at: a, info: expired_held_keys, expect: {min: 70000}, scaled: true, only: sampling}
forbid: all
