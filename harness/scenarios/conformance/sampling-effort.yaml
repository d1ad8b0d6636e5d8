about: The sampling engine finds few of the dead keys among many live ones, and more with a higher hz and effort.
needs: lapse-server
nodes:
  a: {}
config: {expire-engine: sampling, hz: 10}
steps:
  - fill: {at: a, keys: 8000, size: 1, prefix: "live:", ttl: 1h, fixed: true}
  - fill: {at: a, keys: 400, size: 1, prefix: "dead:", ttl: 100ms, fixed: true}
  - sleep: 3s
  - {at: a, info: expired_keys, expect: {min: 10, max: 70}}
  - {at: a, info: expired_stale_perc, expect: {min: 1, max: 9}}
  - {at: a, send: CONFIG SET active-expire-effort 10, expect: OK}
  - {at: a, send: CONFIG RESETSTAT, expect: OK}
  - sleep: 1s
  - {at: a, info: expired_keys, expect: {min: 30}}
  - {at: a, send: CONFIG SET active-expire-effort 1 hz 500, expect: OK}
  - {at: a, info: hz, expect: 500}
  - {at: a, send: DBSIZE, expect: {max: 8050}, within: 4s}
  - {at: a, send: CONFIG SET hz 1, expect: OK}
  - fill: {at: a, keys: 20, size: 1, prefix: "dead:", ttl: 100ms, fixed: true}
  - {at: a, send: CONFIG SET expire-engine exact, expect: OK}
  - {at: a, send: DBSIZE, expect: 8000, within: 500ms}
forbid: all
