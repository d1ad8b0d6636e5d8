about: The deadlines of one hash's fields come back the same from an RDB, however far apart they are.
needs: field-ttls
nodes:
  a: {}
config: {save: 3600 100}
steps:
  - {at: a, send: HSET h first v near v month v years v lasting v, expect: 5}
  - {at: a, send: HPEXPIREAT h 4102444800000 FIELDS 1 first, expect: [1]}
  - {at: a, send: HPEXPIREAT h 4102444800063 FIELDS 1 near, expect: [1]}
  - {at: a, send: HPEXPIREAT h 4105444800000 FIELDS 1 month, expect: [1]}
  - {at: a, send: HPEXPIREAT h 70368744177663 FIELDS 1 years, expect: [1]}
  - {at: a, send: HSET h long "this value is too long for the compact form of a hash that ends at 64 bytes", expect: 1}
  - stop: a
  - start: a
  - at: a
    send: HPEXPIRETIME h FIELDS 5 first near month years lasting
    expect: [4102444800000, 4102444800063, 4105444800000, 70368744177663, -1]
forbid: all
