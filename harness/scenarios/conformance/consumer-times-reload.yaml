about: After a restart, a consumer that last asked in vain is still inactive for longer than it is idle, and one that has never read has no such time.
needs: field-ttls
nodes:
  a: {}
config: {save: 3600 100}
steps:
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HEXPIRE h 1000 FIELDS 1 f, expect: [1]}
  - {at: a, send: XADD log 1-1 f v, expect: 1-1}
  - {at: a, send: XGROUP CREATE log crew 0, expect: OK}
  - {at: a, send: XREADGROUP GROUP crew ann STREAMS log >}
  - clock: {a: +100s}
  - {at: a, send: XREADGROUP GROUP crew ann STREAMS log >, expect: null}
  - {at: a, send: XGROUP CREATECONSUMER log crew bob, expect: 1}
  - stop: a
  - start: a
  - {at: a, send: XINFO CONSUMERS log crew, expect: [[name, ann, pending, 1, idle, {max: 60000}, inactive, {min: 100000}], [name, bob, pending, 0, idle, {max: 60000}, inactive, -1]]}
forbid: all
