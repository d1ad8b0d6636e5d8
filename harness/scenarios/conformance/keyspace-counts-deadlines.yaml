about: INFO keyspace counts the keys that have a deadline, through every command that moves or clears one.
nodes:
  a: {}
steps:
  - {at: a, send: MSET plain v cleared v replaced v renamed v moved v, expect: OK}
  - {at: a, send: EXPIRE cleared 1000, expect: 1}
  - {at: a, send: EXPIRE cleared 1000, expect: 1}
  - {at: a, send: EXPIRE replaced 1000, expect: 1}
  - {at: a, send: EXPIRE renamed 1000, expect: 1}
  - {at: a, send: EXPIRE moved 1000, expect: 1}
  - {at: a, info: db0, expect: {contains: 'keys=5,expires=4,'}}
  - {at: a, send: PERSIST cleared, expect: 1}
  - {at: a, send: SET replaced w, expect: OK}
  - {at: a, send: RENAME renamed plain, expect: OK}
  - {at: a, send: MOVE moved 1, expect: 1}
  - {at: a, info: db0, expect: {contains: 'keys=3,expires=1,'}}
  - {at: a, info: db1, expect: {contains: 'keys=1,expires=1,'}}
  - {at: a, info: db1, expect: {any: [{contains: avg_ttl=99}, {contains: avg_ttl=1000000}]}, within: 5s}
  - {at: a, send: SWAPDB 0 2, expect: OK}
  - {at: a, info: db0, expect: null}
  - {at: a, info: db2, expect: {contains: 'keys=3,expires=1,'}}
forbid: all
