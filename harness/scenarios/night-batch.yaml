about: When 3M of 4.2M keys fall due together, the exact engine frees them in a moment, and sampling over seconds, whatever its knobs.
nodes:
  a: {}
variants:
  exact: {}
  hz-10: {expire-engine: sampling}
  hz-50: {expire-engine: sampling, hz: 50}
  hz-100: {expire-engine: sampling, hz: 100}
  effort-3: {expire-engine: sampling, active-expire-effort: 3}
  effort-10: {expire-engine: sampling, active-expire-effort: 10}
steps:
  - fill: {at: a, keys: 1200000, prefix: "user:", ttl: 1d}
  - fill: {at: a, keys: 3000000, prefix: "temp:", ttl: 2h}
  - {clock: {a: +125m}, say: Two hours pass.}
  - {at: a, send: DBSIZE, expect: {max: 1500000}, scaled: true, within: 2m}
  - sleep: 1s
  - {at: a, send: DBSIZE, expect: {min: 1200000}, scaled: true}
forbid: all
