about: A client's cached copy is invalidated when the key is reaped, so under sampling it long outlives its deadline.
needs: lapse-server
nodes:
  a: {}
variants:
  exact: {}
  sampling: {expire-engine: sampling}
steps:
  - fill: {at: a, keys: 4000, prefix: "long:", ttl: 1d}
  - {at: a, send: SET price 10 PX 1000}
  - {at: a, client: cache, send: HELLO 3}
  - {at: a, client: cache, send: CLIENT TRACKING ON, expect: OK}
  - {at: a, client: cache, send: GET price, expect: 10}
  - {at: a, client: cache, receive: [invalidate, [price]], within: 3s, only: exact}
  - {at: a, client: cache, receive: [invalidate, [price]], within: 30m, only: sampling}
  - {at: a, info: reap_lag_last_ms}
