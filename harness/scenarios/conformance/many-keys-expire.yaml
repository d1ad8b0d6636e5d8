about: Thousands of keys that fall due together are reaped within seconds, in the last database too.
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 5000, size: 1, prefix: "k:", ttl: 1s, fixed: true}
  - {at: a, send: SWAPDB 0 15, expect: OK}
  - {at: a, send: SET lasting v EX 1000, expect: OK}
  - {at: a, info: expired_keys, expect: 5000, within: 5s}
  - say: At this hz, a cycle runs out of time. Later ones must go on.
    at: a
    send: CONFIG SET hz 500
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - fill: {at: a, keys: 5000, size: 1, prefix: "k:", ttl: 1s, fixed: true}
  - sleep: 1500ms
  - {at: a, send: DBSIZE, expect: 5001}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, send: DBSIZE, expect: 1, within: 5s}
forbid: all
