about: With save points, FLUSHALL replaces the RDB at once, so a crash does not bring the keys back. Without them, the file stays.
nodes:
  a: {}
config: {save: 3600 100}
steps:
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: FLUSHALL, expect: OK}
  - kill: a
  - start: a
  - {at: a, send: GET k, expect: null}
  - {at: a, send: SET k v, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: FLUSHALL ASYNC, expect: OK}
  - kill: a
  - start: a
  - {at: a, send: GET k, expect: null}
  - {at: a, send: SET k kept, expect: OK}
  - {at: a, send: SAVE, expect: OK}
  - {at: a, send: CONFIG SET save "", expect: OK}
  - {at: a, send: FLUSHALL, expect: OK}
  - kill: a
  - start: a
  - {at: a, send: GET k, expect: kept}
