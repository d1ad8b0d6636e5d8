about: Every server answers this alike.
nodes:
  a: {}
steps:
  - {at: a, send: GET k, expect: null}
