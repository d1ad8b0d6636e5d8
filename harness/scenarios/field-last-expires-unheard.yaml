about: A read that finds the last field of a hash expired must announce that, and not only the end of the key.
needs: field-ttls
nodes:
  a: {}
config: {notify-keyspace-events: KA}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0, expect: OK}
  - {at: a, send: HSET h f v, expect: 1}
  - {at: a, send: HPEXPIRE h 100 FIELDS 1 f, expect: [1]}
  - {at: a, client: listener, send: 'SUBSCRIBE __keyspace@0__:h'}
  - sleep: 200ms
  - {at: a, send: HGET h f, expect: null}
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 1, expect: OK}
  - {at: a, client: listener, receive: [message, '__keyspace@0__:h', hexpired]}
