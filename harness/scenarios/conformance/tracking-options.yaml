about: A client-side cache hears of an expiry only for the keys that it opted into, once, and not after it is switched off.
needs: client-tracking
nodes:
  a: {}
steps:
  - {at: a, client: cache, send: HELLO 3}
  - {at: a, client: cache, send: CLIENT TRACKING ON OPTIN, expect: OK}
  - {at: a, send: MSET passed v chosen v last v, expect: OK}
  - {at: a, client: cache, send: GET passed, expect: v}
  - {at: a, client: cache, send: CLIENT CACHING YES, expect: OK}
  - {at: a, client: cache, send: GET chosen, expect: v}
  - {at: a, client: cache, send: GET passed, expect: v}
  - {at: a, send: PEXPIRE passed 1, expect: 1}
  - {at: a, send: PEXPIRE chosen 1, expect: 1}
  - {at: a, client: cache, receive: [invalidate, [chosen]]}
  - {at: a, send: DBSIZE, expect: 1, within: 10s}
  - {at: a, client: cache, send: CLIENT CACHING YES, expect: OK}
  - {at: a, client: cache, send: GET last, expect: v}
  - {at: a, send: PEXPIRE last 100000, expect: 1}
  - {at: a, client: cache, receive: [invalidate, [last]]}
forbid: all
