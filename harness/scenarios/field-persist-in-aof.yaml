about: A field that was made permanent survives a restart from the AOF after its old deadline.
needs: field-ttls
nodes:
  a: {}
config: {appendonly: yes}
steps:
  - {at: a, send: HSET h f 1 g 2, expect: 2}
  - {at: a, send: HPEXPIRE h 1000 FIELDS 1 f, expect: [1]}
  - {at: a, send: HPERSIST h FIELDS 1 f, expect: [1]}
  - stop: a
  - sleep: 1.1s
  - start: a
  - {at: a, send: HGET h f, expect: 1}
forbid: all
