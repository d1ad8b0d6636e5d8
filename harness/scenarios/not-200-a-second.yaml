about: The sampling cycle goes on while over 10% of its keys are dead, so it reaps far more than 200 keys a second.
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 200000, ttl: 1h}
  - clock: {a: +2h}
  - {at: a, info: expired_keys, expect: {min: 200000}, scaled: true, within: 5s}
forbid: all
