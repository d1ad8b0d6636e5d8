about: MIGRATE sends the time that is left, so a lease survives a move between skewed nodes, but not a clock step before it.
topology: cluster
nodes:
  a: {clock: +1h}
  b: {}
variants:
  steady-skew: {}
  clock-step: {}
steps:
  - {at: a, client: ann, send: "SET {b}:lease ann NX PX 120000", expect: OK}
  - {clock: {a: +3719s}, only: clock-step}
  - move_slot: {key: "{b}:lease", to: b}
  - {at: a, send: "GET {b}:lease", expect: {error: MOVED}}
  - {at: b, send: "PTTL {b}:lease", expect: {min: 60000, max: 120000}, only: steady-skew}
  - {at: b, client: bob, send: "SET {b}:lease bob NX PX 120000", expect: null, only: steady-skew}
  - say: By a's clock there was a second left, and that is all that b was given.
    at: b
    client: bob
    send: "SET {b}:lease bob NX PX 120000"
    expect: OK
    within: 10s
    only: clock-step
