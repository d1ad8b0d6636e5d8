about: Thousands of keys that fall due together are reaped within seconds, in the last database too.
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 5000, size: 1, prefix: "k:", ttl: 1s, fixed: true}
  - {at: a, send: SWAPDB 0 15, expect: OK}
  - {at: a, send: SET lasting v EX 1000, expect: OK}
  - {at: a, info: expired_keys, expect: 5000, within: 5s}
forbid: all
