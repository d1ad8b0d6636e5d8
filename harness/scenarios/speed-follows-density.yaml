about: With half of the keys dead the sampling cycle reaps nearly all of them at once, and with one in twenty hardly any.
nodes:
  dense: {}
  sparse: {}
config: {expire-engine: sampling}
steps:
  - fill: {at: dense, keys: 300000, prefix: "long:", ttl: 1d}
  - fill: {at: dense, keys: 300000, prefix: "short:", ttl: 1h}
  - fill: {at: sparse, keys: 570000, prefix: "long:", ttl: 1d}
  - fill: {at: sparse, keys: 30000, prefix: "short:", ttl: 1h}
  - clock: {dense: +2h, sparse: +2h}
  - sleep: 3s
  - {at: dense, info: expired_keys, expect: {min: 240000}, scaled: true}
  - {at: sparse, info: expired_keys, expect: {max: 12000}, scaled: true}
forbid: all
