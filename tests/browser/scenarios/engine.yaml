about: Only lapse-server has this directive.
nodes:
  a: {}
steps:
  - {at: a, send: CONFIG GET expire-engine, expect: [expire-engine, exact]}
