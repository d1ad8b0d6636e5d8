about: With 10% jitter on its TTLs, the night batch falls due a little at a time, and sampling leaves about a tenth of the keys dead.
nodes:
  a: {}
variants:
  exact: {}
  sampling: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 1200000, prefix: "user:", ttl: 1d}
  - fill: {at: a, keys: 3000000, prefix: "temp:", ttl: 2h, jitter: 10%}
  - {clock: {a: {offset: +106m, drift: 10000%}}, say: "The clock races through the half hour in which they fall due."}
  - sleep: 6s
  - {at: a, send: DBSIZE, expect: {min: 2000000}, scaled: true}
  - {at: a, send: DBSIZE, expect: {max: 1500000}, scaled: true, within: 2m}
forbid: all
