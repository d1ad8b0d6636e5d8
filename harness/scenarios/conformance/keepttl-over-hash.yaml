about: A string that replaces a hash under KEEPTTL keeps the key's deadline, and never takes a field's.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: HSET dated f v, expect: 1}
  - {at: a, send: HEXPIRE dated 100 FIELDS 1 f, expect: [1]}
  - {at: a, send: COPY dated lasting, expect: 1}
  - {at: a, send: EXPIREAT dated 4102444800, expect: 1}
  - {at: a, send: SET dated v KEEPTTL, expect: OK}
  - {at: a, send: SET lasting v KEEPTTL, expect: OK}
  - {at: a, send: EXPIRETIME dated, expect: 4102444800}
  - {at: a, send: TTL lasting, expect: -1}
forbid: all
