about: Commands on the deadlines of hash fields announce what they do.
needs: hsetex
nodes:
  a: {}
config: {notify-keyspace-events: Khgx}
steps:
  - {at: a, send: HSET h f 1 g 2, expect: 2}
  - {at: a, client: ear, send: SUBSCRIBE __keyspace@0__:h}
  - {at: a, send: HEXPIRE h 100 FIELDS 2 f missing, expect: [1, -2]}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:h", hexpire]}
  - {at: a, send: HEXPIRE h 100 NX FIELDS 1 f, expect: [0]}
  - {at: a, send: HPERSIST h FIELDS 1 g, expect: [-1]}
  - {at: a, send: HPERSIST h FIELDS 1 f, expect: [1]}
  - {at: a, client: ear, receive: {contains: hpersist}}
  - {at: a, send: HGETEX h EX 100 FIELDS 1 f, expect: [1]}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:h", hexpire]}
  - {at: a, send: HGETEX h PERSIST FIELDS 1 f, expect: [1]}
  - {at: a, client: ear, receive: {contains: hpersist}}
  - {at: a, send: HSETEX h PX 50 FIELDS 1 f 3, expect: 1}
  - {at: a, client: ear, receive: {contains: hset}}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:h", hexpire]}
  - {at: a, client: ear, receive: {contains: hexpired}}
  - {at: a, send: HPEXPIRE h 50 FIELDS 1 g, expect: [1]}
  - {at: a, client: ear, receive: [message, "__keyspace@0__:h", hexpire]}
  - {at: a, client: ear, receive: {contains: hexpired}}
  - {at: a, client: ear, receive: {contains: del}}
forbid: all
