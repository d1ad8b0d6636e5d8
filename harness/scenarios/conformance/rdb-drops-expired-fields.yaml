about: A primary that starts from an RDB has neither the fields that expired meanwhile, nor a hash that had no others.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: HSET some f 1 g 2, expect: 2}
  - {at: a, send: HSET all f 1, expect: 1}
  - {at: a, send: HPEXPIRE some 1500 FIELDS 1 f, expect: [1]}
  - {at: a, send: HPEXPIRE all 1500 FIELDS 1 f, expect: [1]}
  - stop: a
  - sleep: 2s
  - start: a
  - {at: a, send: HLEN some, expect: 1}
  - {at: a, send: DBSIZE, expect: 1}
forbid: all
