about: The commands on the TTLs of fields refuse a key of another type and a wrong count of fields, and change nothing then.
needs: field-ttls
nodes:
  a: {}
steps:
  - {at: a, send: SET text v, expect: OK}
  - {at: a, send: HEXPIRE text 100 FIELDS 1 f, expect: {error: WRONGTYPE}}
  - {at: a, send: HTTL text FIELDS 1 f, expect: {error: WRONGTYPE}}
  - {at: a, send: HPERSIST text FIELDS 1 f, expect: {error: WRONGTYPE}}
  - {at: a, send: HSET h f 1 g 2, expect: 2}
  - {at: a, send: HEXPIREAT h 4102444800 FIELDS 1 f, expect: [1]}
  - {at: a, send: HEXPIRE h 0 FIELDS 0 f, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 0 FIELDS 3 f g, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 0 FIELDS x f, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 0 SOON FIELDS 1 f, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h 0 NX 1 f, expect: {error: ERR}}
  - {at: a, send: HEXPIRE h soon FIELDS 1 f, expect: {error: ERR}}
  - {at: a, send: HPERSIST h FIELDS 1 f g, expect: {error: ERR}}
  - {at: a, send: HTTL h FIELDS 2 f, expect: {error: ERR}}
  - {at: a, send: HEXPIRETIME h FIELDS 2 f g, expect: [4102444800, -1]}
forbid: all
