about: The fields of a hash are reaped though it was renamed or copied over another key, moved, or swapped to another database.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: MSET renamed v copied v, expect: OK}
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HPEXPIRE h 1000 FIELDS 1 f, expect: [1]}
  - {at: a, send: COPY h copied REPLACE, expect: 1}
  - {at: a, send: COPY h moved, expect: 1}
  - {at: a, send: MOVE moved 1, expect: 1}
  - {at: a, send: RENAME h renamed, expect: OK}
  - {at: a, send: SWAPDB 1 2, expect: OK}
  - {at: a, info: db0, expect: null, within: 10s}
  - {at: a, info: db2, expect: null, within: 10s}
forbid: all
