about: A start leaves an AOF of several megabytes as it was, so the next start loads the same.
nodes:
  a: {}
config: {appendonly: "yes", save: ""}
steps:
  - fill: {at: a, keys: 50, size: 100000, fixed: true}
  - {at: a, send: SET last v, expect: OK}
  - stop: a
  - start: a
  - stop: a
  - start: a
  - {at: a, send: DBSIZE, expect: 51}
forbid: all
