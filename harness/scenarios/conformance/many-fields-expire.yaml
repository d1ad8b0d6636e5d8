about: Thousands of hash fields that fall due together are reaped within seconds.
needs: field-ttls
nodes:
  a: {}
config: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 2, fields: 4000, prefix: "h:", size: 1, ttl: 1s, fixed: true}
  - {at: a, send: DBSIZE, expect: 0, within: 8s}
forbid: all
