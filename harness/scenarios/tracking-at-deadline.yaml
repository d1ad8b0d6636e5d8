about: A client-side cache is invalidated when a key is reaped, not at its deadline, and is stale until then.
needs: client-tracking
nodes: {a: {}}
steps:
  - {at: a, send: DEBUG SET-ACTIVE-EXPIRE 0}
  - {at: a, client: cache, send: HELLO 3}
  - {at: a, client: cache, send: CLIENT TRACKING ON, expect: OK}
  - {at: a, send: SET price 10 PX 1000}
  - {at: a, client: cache, send: GET price, expect: 10}
  - sleep: 1200ms
  - {at: a, client: cache, send: ECHO silence, wait: false, say: "The deadline has passed, and no push comes before this reply."}
  - {at: a, client: cache, receive: silence}
  - {at: a, send: GET price, expect: null, say: "Another client's read reaps the key."}
  - {at: a, client: cache, receive: [invalidate, [price]]}
anomalies: []
